#include <algorithm>

#include "array/axes/axes.h"
#include "base/error.h"
#include "io/file/file_windows.h"
#include "io/formats/gif/gif_encoder.h"
#include "io/formats/gif/nearest_colour.h"
#include "io/formats/gif/palette.h"
#include "io/formats/table.h"
#include "io/limits.h"

namespace gput::io {
namespace {

Palette everyGrey() {
  Palette greys(kPaletteSize);
  uint8_t level = 0;
  for (Rgb& grey : greys) grey.fill(level++);
  return greys;
}

// The palette comes first in the file but depends on every frame, so the frames wait on disk.
class ColourGifEncoder : public Encoder {
 public:
  ColourGifEncoder(OutputFile& file, const Film& film) : file_(file), film_(film) {}

  void write(ConstBytes samples) override {
    spill_->write(spilledBytes_, samples);
    spilledBytes_ += std::ssize(samples);
  }

  void finish() override {
    ColourHistogram histogram;
    replay([&](std::span<const Rgb> pixels) { histogram.add(pixels); });
    const Palette palette = choosePalette(histogram);

    GifEncoder encoder(file_, film_, palette);
    NearestColour nearest(palette);
    std::vector<uint8_t> indices;
    replay([&](std::span<const Rgb> pixels) {
      indices.resize(pixels.size());
      std::ranges::transform(pixels, indices.begin(), [&](Rgb pixel) { return nearest(pixel); });
      encoder.write(std::as_bytes(std::span(indices)));
    });
    encoder.finish();
  }

 private:
  template <class Take>
  void replay(Take take) const {
    constexpr int64_t kPixelsAtOnce = 1 << 16;
    constexpr int64_t kPixelBytes = sizeof(Rgb);
    std::vector<Rgb> pixels;
    for (int64_t offset = 0; offset < spilledBytes_; offset += kPixelsAtOnce * kPixelBytes) {
      pixels.resize(std::min(kPixelsAtOnce, (spilledBytes_ - offset) / kPixelBytes));
      spill_->read(offset, std::as_writable_bytes(std::span(pixels)));
      take(pixels);
    }
  }

  OutputFile& file_;
  Film film_;
  std::shared_ptr<SpillFile> spill_ = openSpillFile();
  int64_t spilledBytes_ = 0;
};

// The axis that runs across a frame. One of channels may come before it.
size_t gifWidthAxis(const Header& header) {
  if (header.axes.size() < 3) return 0;
  return header.axes[0].size == 1 || !Axes(header).isSpace(0) ? 1 : 0;
}

std::string refuseGifShape(const Header& header) {
  const std::vector<Axis>& axes = header.axes;
  const size_t x = gifWidthAxis(header);
  const int64_t channels = header.stride(x);
  const std::vector<AxisRole> roles = Axes(header).roles;
  if (std::count(roles.begin() + 1, roles.end(), AxisRole::Colour) > 0) {
    return "a GIF has its colours on the first axis; move them there with `permute`";
  }
  if (channels > 1 && Axes(header).isSeries(0)) {
    return "a GIF has its frames on the last axis; move the series there with `permute`";
  }
  if (channels != 1 && channels != 3) {
    return fmt::format(
        "a GIF holds grey or RGB, not the {} channels of {}; colour them with `color`, or take one "
        "with `slice -a 0`",
        channels, header.shapeText());
  }
  if (axes.size() < x + 2 || axes.size() > x + 3) {
    return fmt::format(
        "a GIF holds WxH, WxHxN, 3xWxH or 3xWxHxN samples, not {}; write a .nrrd, or a series with "
        "{{frame}} in -o, or make pictures with mip, project or slice",
        header.shapeText());
  }
  if (std::max(axes[x].size, axes[x + 1].size) > kMaxGifSide) {
    return fmt::format(
        "{0} is over the limit of {1}x{1} pixels for a GIF; shrink it with `resample`, or write a "
        ".nrrd",
        header.shapeText(), kMaxGifSide);
  }
  return {};
}

Adaptation adaptToGif(const Header& header, const Policies& policies) {
  Adaptation needs{.refusal = refuseGifShape(header), .types = {SampleType::UChar}};
  needs.convertsToRgb = needs.appliesPalette = needs.appliesLut = policies.interpretsPictures;
  return needs;
}

std::unique_ptr<Encoder> encodeGif(Destination& to, const Header& header,
                                   const WriteOptions& options) {
  const size_t x = gifWidthAxis(header);
  const Film film{.width = static_cast<int>(header.axes[x].size),
                  .height = static_cast<int>(header.axes[x + 1].size),
                  .frames = header.sampleCount() / header.stride(x + 2),
                  .framesPerSecond = options.framesPerSecond};
  if (header.stride(x) == 1) return std::make_unique<GifEncoder>(*to.file, film, everyGrey());
  return std::make_unique<ColourGifEncoder>(*to.file, film);
}

void parseFrameRate(const std::string& word, WriteOptions& options) {
  options.framesPerSecond = parseFinite(word);
  if (options.framesPerSecond < kMinGifRate || options.framesPerSecond > kMaxGifRate) {
    throw UsageError("a GIF plays from {} to {} frames a second, not {}", kMinGifRate, kMaxGifRate,
                     word);
  }
}

}  // namespace

Format gifFormat() {
  return {.name = "gif",
          .suffixes = {".gif"},
          .options = {{"--fps", "N", "Frames a second in a GIF, up to 50. Default: 25.",
                       parseFrameRate}},
          .encodings = {Encoding::Raw},
          .adapt = adaptToGif,
          .encode = encodeGif};
}

}  // namespace gput::io
