#include <png.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "array/axes/axes.h"
#include "base/text.h"
#include "io/codec/byte_order.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/png/png.h"
#include "io/formats/png/png_rows.h"
#include "io/limits.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

// libpng's state. Its errors unwind through it as exceptions.
struct ReadState {
  ReadState()
      : png(png_create_read_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp, const char* cause) { throw Error("the PNG is damaged: {}", cause); },
            [](png_structp, const char*) {})),
        info(png_create_info_struct(png)) {}
  ReadState(const ReadState&) = delete;
  ReadState& operator=(const ReadState&) = delete;
  ~ReadState() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png;
  png_infop info;
};

// Any PNG, with small depths and transparent colours expanded, and a palette unless `givesIndices`.
class ExpandedRows : public PngRows {
 public:
  ExpandedRows(ReadState& state, const PngLayout& layout, bool givesIndices)
      : png_(state.png), layout_(layout) {
    givesIndices ? png_set_packing(png_) : png_set_expand(png_);
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, state.info);
    if (png_get_rowbytes(png_, state.info) != layout_.rowBytes) {
      throw Error("the PNG is damaged: its transparency does not fit its colour type");
    }
    const size_t bytes = layout_.rowBytes * (passes_ == 1 ? 1 : layout_.rowCount);
    if (bytes > kMaxInterlacedBytes) {
      throw Error("an interlaced PNG of {} is over the limit of {}; save it without interlacing",
                  formatByteSize(static_cast<int64_t>(bytes)), formatByteSize(kMaxInterlacedBytes));
    }
    rows_ = buffer_.reserve(bytes);
  }

  ConstBytes next() override {
    if (passes_ == 1) {
      png_read_row(png_, cPointer(rows_), nullptr);
      return rows_;
    }
    for (int pass = 0; nextRow_ == 0 && pass < passes_; ++pass) {
      for (size_t y = 0; y < layout_.rowCount; ++y) png_read_row(png_, cPointer(row(y)), nullptr);
    }
    return row(nextRow_++);
  }

  void finish() override { png_read_end(png_, nullptr); }

 private:
  Bytes row(size_t y) { return rows_.subspan(y * layout_.rowBytes, layout_.rowBytes); }

  png_structp png_;
  PngLayout layout_;
  int passes_ = 1;
  Scratch buffer_;
  Bytes rows_;
  size_t nextRow_ = 0;
};

void nameColourAxes(Header& header) {
  const auto hasKind = [](const Axis& axis) { return !axis.kind.empty(); };
  if (header.axes.size() == 2 || std::ranges::any_of(header.axes, hasKind)) return;
  constexpr std::array kKinds{kGreyAlphaKind, "RGB-color", "RGBA-color"};
  header.axes[0].kind = kKinds.at(static_cast<size_t>(header.axes[0].size - 2));
  header.axes[1].kind = header.axes[2].kind = "domain";
}

// Reads a PNG: its header on construction, and its rows after openRows.
class PngStream : public SampleStream {
 public:
  explicit PngStream(const Location& location)
      : input_(location.file), interpretsPictures_(location.options.policies.interpretsPictures) {
    if (state_.info == nullptr) throw std::bad_alloc();
    png_structp png = state_.png;
    png_set_read_fn(png, this, [](png_structp reader, png_bytep bytes, size_t count) {
      static_cast<PngStream*>(png_get_io_ptr(reader))
          ->supply(std::as_writable_bytes(std::span(bytes, count)));
    });
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_cache_max(png, 0);
    png_set_chunk_malloc_max(png, kMaxHeaderBytes);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // Of the optional chunks only transparency and text matter here.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                reinterpret_cast<png_const_bytep>("tEXt\0zTXt\0iTXt"), 3);
    png_read_info(png, state_.info);
    if (width() > kMaxPngWidth) {
      throw Error("a width of {} is over the limit of {}", width(), kMaxPngWidth);
    }
    const bool isMarked = std::ranges::count(texts_, kIndicesKeyword, &TextChunk::keyword) > 0;
    givesIndices_ =
        hasPalette() && interpretsPictures_ && (isMarked || location.options.wantsIndices);
  }

  [[nodiscard]] Header header(const std::string& name) const {
    std::vector<int64_t> sizes{width(), height()};
    if (channels() > 1) sizes.insert(sizes.begin(), channels());
    const Header shape = makeHeader(unsignedOfSize(sampleBytes()), sizes);
    shape.checkSampleCount();
    Header header = withTextChunks(shape, texts_, name);
    if (interpretsPictures_) nameColourAxes(header);
    if (givesIndices_) addPngPalette(palette(), header);
    return header;
  }

  void openRows() {
    const auto stored = static_cast<int64_t>(png_get_rowbytes(state_.png, state_.info)) * height();
    if (const auto left = input_->remaining(); left && stored / kMaxDeflateRatio > *left) {
      throw Error("the PNG is cut short: {} cannot hold {}x{} pixels", counted(*left, "byte"),
                  width(), height());
    }
    const auto pixelBytes = static_cast<size_t>(channels() * sampleBytes());
    const PngLayout layout{.pixelBytes = pixelBytes,
                           .rowBytes = pixelBytes * static_cast<size_t>(width()),
                           .rowCount = static_cast<size_t>(height())};
    if (hasPalette() || hasTransparency() || png_get_bit_depth(state_.png, state_.info) < 8 ||
        png_get_interlace_type(state_.png, state_.info) != PNG_INTERLACE_NONE) {
      rows_ = std::make_unique<ExpandedRows>(state_, layout, givesIndices_);
    } else {
      rows_ = decodePlainRows(*input_, chunkHeader_, layout);
    }
  }

  void read(Bytes samples) override {
    const int64_t bytesInSample = sampleBytes();
    while (!samples.empty()) {
      if (row_.empty()) row_ = rows_->next();
      const Bytes room = samples;
      const Bytes part = room.first(copyAndAdvance(row_, samples));
      if (std::endian::native != std::endian::big) swapByteOrder(part, bytesInSample);
    }
  }

  void finish() override {
    if (rows_) std::exchange(rows_, nullptr)->finish();
  }

 private:
  void supply(Bytes bytes) {
    readPngBytes(*input_, bytes);
    if ((png_get_io_state(state_.png) & PNG_IO_CHUNK_HDR) != 0) {
      std::copy_n(bytes.begin(), chunkHeader_.size(), chunkHeader_.begin());
      collectText();
    }
  }

  // Chunk by chunk, since a little compressed text can fill any memory.
  void collectText() {
    png_textp entries = nullptr;
    const auto count =
        static_cast<size_t>(png_get_text(state_.png, state_.info, &entries, nullptr));
    for (size_t i = texts_.size(); i < count; ++i) {
      texts_.push_back({entries[i].key, entries[i].text});
      textBytes_ += texts_.back().text.size();
    }
    if (textBytes_ > kMaxHeaderBytes || count > kMaxHeaderLines) {
      throw Error("the PNG's text is over the limit of {} or {} chunks",
                  formatByteSize(kMaxHeaderBytes), kMaxHeaderLines);
    }
  }

  [[nodiscard]] int64_t width() const { return png_get_image_width(state_.png, state_.info); }
  [[nodiscard]] int64_t height() const { return png_get_image_height(state_.png, state_.info); }
  [[nodiscard]] int64_t sampleBytes() const {
    return png_get_bit_depth(state_.png, state_.info) == 16 ? 2 : 1;
  }
  [[nodiscard]] bool hasPalette() const {
    return png_get_color_type(state_.png, state_.info) == PNG_COLOR_TYPE_PALETTE;
  }
  [[nodiscard]] bool hasTransparency() const {
    return png_get_valid(state_.png, state_.info, PNG_INFO_tRNS) != 0;
  }
  [[nodiscard]] ColourTable palette() const {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int count = 0;
    int alphaCount = 0;
    png_get_PLTE(state_.png, state_.info, &colours, &count);
    png_get_tRNS(state_.png, state_.info, &alphas, &alphaCount, nullptr);
    ColourTable table(count);
    for (int i = 0; i < count; ++i) {
      table[i] = TableColour::ofBytes(colours[i].red, colours[i].green, colours[i].blue,
                                      i < alphaCount ? alphas[i] : 255);
    }
    return table;
  }
  [[nodiscard]] int64_t channels() const {
    if (givesIndices_) return 1;
    return (hasPalette() ? 3 : png_get_channels(state_.png, state_.info)) +
           (hasTransparency() ? 1 : 0);
  }

  std::shared_ptr<InputFile> input_;
  bool interpretsPictures_;
  ReadState state_;
  std::array<std::byte, kChunkHeaderBytes> chunkHeader_{};
  std::vector<TextChunk> texts_;
  size_t textBytes_ = 0;
  bool givesIndices_ = false;
  std::unique_ptr<PngRows> rows_;
  ConstBytes row_;  // what is left of the current one
};

}  // namespace

ParsedFile parsePng(const Location& location) {
  const auto png = std::make_shared<PngStream>(location);
  const Header header = png->header(inputName(location.path));
  return {{.header = header, .encoding = "png", .text = formatHeader(header, {})}, [png] {
            png->openRows();
            return Samples{.stream = png};
          }};
}

}  // namespace gput::io
