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

// What the host draws: text, keys and marks. It starts clear, and nothing lands outside it.
class Canvas {
 public:
  Canvas(int64_t width, int64_t height);

  [[nodiscard]] int64_t width() const { return width_; }
  [[nodiscard]] int64_t height() const { return height_; }

  void fill(const Rectangle& area, const Colour& colour);
  void write(const Lettering& text, int64_t left, int64_t top, const Colour& colour);

  // In white with a dark edge, which shows on anything.
  void writeOver(const Lettering& text, int64_t left, int64_t top);

  // 8-bit RGB, as it looks on black.
  [[nodiscard]] std::span<std::byte> row(int64_t y) {
    return std::as_writable_bytes(std::span(paint_).subspan(3 * y * width_, 3 * width_));
  }

  // These take a picture or a series of them, in 8-bit RGB. The first is of the canvas's size.
  [[nodiscard]] Array over(Graph& graph, Array picture) const;
  [[nodiscard]] Array rightOf(Graph& graph, Array picture) const;

 private:
  void dab(int64_t x, int64_t y, const Colour& colour, int cover);
  [[nodiscard]] Array forEachOf(Graph& graph, Array picture,
                                const std::vector<uint8_t>& samples) const;

  int64_t width_;
  int64_t height_;

  // Three for each pixel. The paint has been multiplied by the cover.
  std::vector<uint8_t> paint_, cover_;
};

// Three arrays of one shape. `paint` has been multiplied by `cover`, which runs to 255.
Array layOver(Graph& graph, Array picture, Array paint, Array cover);

}  // namespace gput::figure
