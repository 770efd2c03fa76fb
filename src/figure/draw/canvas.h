#pragma once

#include "figure/colour/colour_map.h"
#include "figure/draw/lettering.h"

namespace gput::figure {

struct Rectangle {
  Range x, y;

  [[nodiscard]] Rectangle grown(int64_t by) const {
    return {{x.begin - by, x.end + by}, {y.begin - by, y.end + by}};
  }
};

// An RGB image with alpha, on which the host draws text, legends and marks. It starts transparent,
// and drawing is clipped to it.
class Canvas {
 public:
  Canvas(int64_t width, int64_t height);

  [[nodiscard]] int64_t width() const { return width_; }
  [[nodiscard]] int64_t height() const { return height_; }

  void fill(const Rectangle& area, const Colour& colour);
  void write(const Lettering& text, int64_t left, int64_t top, const Colour& colour);

  // Writes in white with a dark outline, which is legible on any background.
  void writeOver(const Lettering& text, int64_t left, int64_t top);

  // One row of pixels in 8-bit RGB, composited on black.
  [[nodiscard]] std::span<std::byte> row(int64_t y) {
    return std::as_writable_bytes(std::span(premultiplied_).subspan(3 * y * width_, 3 * width_));
  }

  // Each adds the canvas to an 8-bit RGB picture, or to every picture of a series: on top of one of
  // the same size, or beside it.
  [[nodiscard]] Array over(Graph& graph, Array picture) const;
  [[nodiscard]] Array rightOf(Graph& graph, Array picture) const;

 private:
  void blendPixel(int64_t x, int64_t y, const Colour& colour, int alpha);
  [[nodiscard]] Array repeatedForSeries(Graph& graph, Array picture,
                                        const std::vector<uint8_t>& samples) const;

  int64_t width_;
  int64_t height_;

  // Three values for each pixel: the colour, premultiplied by alpha, and the alpha.
  std::vector<uint8_t> premultiplied_, alpha_;
};

// Composites `premultiplied` over `picture`. All three arrays are uchar, of one shape.
Array layOver(Graph& graph, Array picture, Array premultiplied, Array alpha);

}  // namespace gput::figure
