#include <png.h>

#include <algorithm>
#include <array>

#include "array/values/value_kind.h"
#include "io/codec/byte_order.h"
#include "io/codec/parallel_deflate.h"
#include "io/formats/png/png.h"
#include "io/formats/png/png_rows.h"
#include "io/limits.h"
#include "io/messages.h"
#include "io/picture.h"

namespace gput::io {
namespace {

// Writes the signature and the chunks through libpng, whose errors unwind as exceptions.
class ChunkWriter {
 public:
  explicit ChunkWriter(OutputFile& output)
      : png_(png_create_write_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp, const char* cause) { throw Error("cannot write a PNG: {}", cause); },
            [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    png_set_write_fn(
        png_, &output,
        [](png_structp png, png_bytep bytes, size_t count) {
          static_cast<OutputFile*>(png_get_io_ptr(png))
              ->write(std::as_bytes(std::span(bytes, count)));
        },
        [](png_structp) {});
  }
  ChunkWriter(const ChunkWriter&) = delete;
  ChunkWriter& operator=(const ChunkWriter&) = delete;
  ~ChunkWriter() { png_destroy_write_struct(&png_, &info_); }

  // `picture` is WxH or CxWxH.
  void writeHeader(Header picture, bool storesPalette) {
    if (info_ == nullptr) throw std::bad_alloc();
    constexpr std::array kColourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const size_t x = picture.axes.size() - 2;
    const ColourTable palette = storesPalette ? takePngPalette(picture) : ColourTable();
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png_, info_, static_cast<png_uint_32>(picture.axes[x].size),
                 static_cast<png_uint_32>(picture.axes[x + 1].size),
                 static_cast<int>(8 * sizeOf(picture.type)),
                 palette.empty() ? kColourTypes.at(static_cast<size_t>(picture.stride(x) - 1))
                                 : PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!palette.empty()) setPalette(palette);
    for (TextChunk& chunk : textChunksOf(picture)) {
      // tEXt means Latin-1, and iTXt UTF-8.
      const png_text entry{.compression = isPrintableAscii(chunk.text) ? PNG_TEXT_COMPRESSION_NONE
                                                                       : PNG_ITXT_COMPRESSION_NONE,
                           .key = chunk.keyword.data(),
                           .text = chunk.text.data()};
      png_set_text(png_, info_, &entry, 1);
    }
    png_write_info(png_, info_);
  }

  void writeChunk(const char* type, ConstBytes contents) {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>(type), cPointer(contents),
                    contents.size());
  }

 private:
  void setPalette(const ColourTable& palette) {
    std::vector<png_color> colours;
    std::vector<png_byte> alphas;
    for (const TableColour& colour : palette) {
      const auto byte = [&](size_t i) { return static_cast<png_byte>(colour.byte(i)); };
      colours.push_back({byte(0), byte(1), byte(2)});
      alphas.push_back(byte(3));
    }
    const auto count = static_cast<int>(palette.size());
    png_set_PLTE(png_, info_, colours.data(), count);
    if (hasTransparency(palette)) png_set_tRNS(png_, info_, alphas.data(), count, nullptr);
  }

  png_structp png_;
  png_infop info_;
};

ParallelDeflate::Options deflateOptions(const Header& picture, const Compression& compression) {
  const int64_t sampleBytes = sizeOf(picture.type);
  const auto rowBytes = static_cast<size_t>(sampleBytes * picture.stride(picture.axes.size() - 1));
  const auto filterRows = [=](Bytes rows, Scratch& scratch) {
    if (std::endian::native != std::endian::big) swapByteOrder(rows, sampleBytes);
    const size_t count = rows.size() / rowBytes - 1;
    const Bytes filtered = scratch.reserve(count * (rowBytes + 1));
    for (size_t y = 0; y < count; ++y) {
      filterRow(rows.subspan((y + 1) * rowBytes, rowBytes), rows.subspan(y * rowBytes, rowBytes),
                filtered.subspan(y * (rowBytes + 1), rowBytes + 1));
    }
    return filtered;
  };
  return {
      .wrapper = Wrapper::Zlib,
      .level = compression.encoding == Encoding::Gzip ? compression.level : std::nullopt,
      .blockBytes = std::max(ParallelDeflate::kUsualBlockBytes / rowBytes, size_t{1}) * rowBytes,
      .prepare = filterRows,
      .contextBytes = rowBytes};
}

class PngEncoder : public Encoder {
 public:
  PngEncoder(OutputFile& file, const Header& picture, const WriteOptions& options) : chunks_(file) {
    chunks_.writeHeader(picture, options.policies.interpretsPictures);
    if (options.srgbIntent) {
      chunks_.writeChunk("sRGB", std::array{static_cast<std::byte>(*options.srgbIntent)});
    }
    deflate_ = std::make_unique<ParallelDeflate>(
        deflateOptions(picture, options.compression),
        [this](ConstBytes compressed) { chunks_.writeChunk("IDAT", compressed); });
  }

  void write(ConstBytes samples) override { deflate_->write(samples); }

  void finish() override {
    deflate_->finish();
    chunks_.writeChunk("IEND", {});
  }

 private:
  ChunkWriter chunks_;
  std::unique_ptr<ParallelDeflate> deflate_;
};

std::string refusePngShape(const Header& header) {
  const size_t dimension = header.axes.size();
  if (dimension != 2 && (dimension != 3 || header.axes[0].size > 4)) {
    return fmt::format(
        "a PNG holds WxH or CxWxH samples with C from 1 to 4, not {}; write a .nrrd, or a series "
        "with {{frame}} in -o or as a .gif, or make a picture with mip, project, slice or sheet",
        header.shapeText());
  }
  if (header.axes[dimension - 2].size > kMaxPngWidth || header.axes.back().size > kMaxPngHeight) {
    return fmt::format("{} is over the limit of {}x{} pixels for a PNG; write a .nrrd",
                       header.shapeText(), kMaxPngWidth, kMaxPngHeight);
  }
  return {};
}

Adaptation adaptToPng(const Header& header, const Policies& policies) {
  Adaptation needs = adaptToPicture(header, policies, refusePngShape);
  needs.types = {SampleType::UChar, SampleType::UShort};
  // Only 8 bits can have a palette. Labels in 16 bits keep their numbers, and lose their colours.
  needs.appliesLut &= header.type != SampleType::UChar;
  needs.appliesPalette &= needs.appliesLut && !isLabelMap(header);
  return needs;
}

std::unique_ptr<Encoder> encodePng(Destination& to, const Header& header,
                                   const WriteOptions& options) {
  // Grey is read as WxH, so its fields must describe two axes.
  Header picture = header;
  if (picture.axes.size() == 3 && picture.axes[0].size == 1) picture.dropAxis(0);
  return std::make_unique<PngEncoder>(*to.file, picture, options);
}

FormatOption srgbOption() {
  static const Words intents{"perceptual", "relative", "saturation", "absolute", "none"};
  return {"-srgb", "INTENT",
          "Mark a PNG as sRGB: perceptual, relative, saturation, absolute or none.",
          [](auto& word, auto& options) {
            const auto intent = static_cast<int>(parseChoice("intent", word, intents));
            options.srgbIntent = intents[intent] == "none" ? std::nullopt : std::optional(intent);
          },
          intents};
}

}  // namespace

Format pngFormat() {
  return {.name = "png",
          .suffixes = {".png"},
          .isPicture = true,
          .holdsPalette = true,
          .recognizes = [](auto& input) { return input.peekText(4).starts_with("\x89PNG"); },
          .parse = parsePng,
          .options = {srgbOption()},
          .adapt = adaptToPng,
          .encode = encodePng,
          .notes = [](const Header& header) { return noteLosses("PNG", header); }};
}

}  // namespace gput::io
