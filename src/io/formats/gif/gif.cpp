#include "io/formats/gif/gif.h"

#include <algorithm>

#include "array/axes/axes.h"
#include "base/error.h"
#include "io/formats/gif/gif_writers.h"
#include "io/limits.h"

namespace gput::io {
namespace {

// The axis that runs across a frame. One of channels may come before it.
size_t gifWidthAxis(const Header& header) {
  if (header.axes.size() < 3) return 0;
  return header.axes[0].size == 1 || !Axes(header).isSpace(0) ? 1 : 0;
}

std::string objectToGifShape(const Header& header) {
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

std::unique_ptr<Writer> openGifWriter(const std::string& path, const Header& header,
                                      const WriteOptions& options) {
  checkEncoding(options, {Encoding::Raw});
  if (header.type != SampleType::UChar) {
    throw Error("a GIF holds uchar samples, not {}; quantize them first", shortName(header.type));
  }
  const size_t x = gifWidthAxis(header);
  const Film film{.width = static_cast<int>(header.axes[x].size),
                  .height = static_cast<int>(header.axes[x + 1].size),
                  .frames = header.sampleCount() / header.stride(x + 2),
                  .framesPerSecond = options.framesPerSecond};
  return header.stride(x) == 1 ? openGreyGifWriter(path, film) : openColourGifWriter(path, film);
}

}  // namespace

Format gifFormat() {
  return {.name = "gif",
          .suffixes = {".gif"},
          .openWriter = openGifWriter,
          .holdsType = [](SampleType type) { return type == SampleType::UChar; },
          .objectToShape = objectToGifShape};
}

double parseFrameRate(std::string_view text) {
  const double rate = parseFinite(text);
  if (rate < kMinGifRate || rate > kMaxGifRate) {
    throw UsageError("a GIF plays from {} to {} frames a second, not {}", kMinGifRate, kMaxGifRate,
                     text);
  }
  return rate;
}

}  // namespace gput::io
