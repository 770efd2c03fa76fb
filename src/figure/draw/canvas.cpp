#include "figure/draw/canvas.h"

namespace gput::figure {

Colour inkFor(const Colour& background) {
  constexpr Colour kLuma{0.299, 0.587, 0.114};
  return dot(kLuma, background) > 0.5 ? kBlack : kWhite;
}

Canvas::Canvas(int64_t width, int64_t height, const Colour& background)
    : width_(width), height_(height), samples_(3 * width * height) {
  fill({{0, width}, {0, height}}, background);
}

Canvas::Canvas(const Lettering& text, const Colour& background)
    : Canvas(text.width, text.height, background) {
  write(text, 0, 0, inkFor(background));
}

void Canvas::fill(const Rectangle& area, const Colour& colour) {
  const Range columns = area.x.within({0, width_});
  const Range rows = area.y.within({0, height_});
  std::array<std::byte, 3> pixel{};
  for (size_t c = 0; c < 3; ++c) pixel[c] = std::byte{static_cast<uint8_t>(levelOf(colour[c]))};
  for (int64_t y = rows.begin; y < rows.end; ++y) {
    for (int64_t x = columns.begin; x < columns.end; ++x) std::ranges::copy(pixel, &row(y)[3 * x]);
  }
}

void Canvas::write(const Lettering& text, int64_t left, int64_t top, const Colour& colour) {
  const Range columns = (Range{0, text.width} + left).within({0, width_});
  const Range rows = (Range{0, text.height} + top).within({0, height_});
  for (int64_t c = 0; c < 3; ++c) {
    const auto ink = static_cast<int>(levelOf(colour[c]));
    for (int64_t y = rows.begin; y < rows.end; ++y) {
      for (int64_t x = columns.begin; x < columns.end; ++x) {
        const int cover = text.cover[(y - top) * text.width + x - left];
        std::byte& sample = row(y)[3 * x + c];
        const int mixed = (std::to_integer<int>(sample) * (255 - cover) + ink * cover + 127) / 255;
        sample = static_cast<std::byte>(mixed);
      }
    }
  }
}

Array Canvas::asArray(Graph& graph, const std::string& name) const {
  return graph.addSamples(makeHeader(SampleType::UChar, {3, width_, height_}), samples_, name);
}

}  // namespace gput::figure
