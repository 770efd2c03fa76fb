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

// Returns black or white, whichever is easier to read on this background.
Colour inkFor(const Colour& background);

// A small 8-bit RGB image, on which the host draws text, keys and marks. Drawing is clipped to it.
class Canvas {
 public:
  Canvas(int64_t width, int64_t height, const Colour& background);

  // A canvas that just holds this text, in the ink that suits the background.
  Canvas(const Lettering& text, const Colour& background);

  [[nodiscard]] int64_t width() const { return width_; }
  [[nodiscard]] int64_t height() const { return height_; }

  void fill(const Rectangle& area, const Colour& colour);
  void write(const Lettering& text, int64_t left, int64_t top, const Colour& colour);

  [[nodiscard]] std::span<std::byte> row(int64_t y) {
    return std::span(samples_).subspan(3 * y * width_, 3 * width_);
  }

  // Adds a copy to the graph, as a 3xWxH array. `name` is what messages show.
  [[nodiscard]] Array asArray(Graph& graph, const std::string& name) const;

 private:
  int64_t width_;
  int64_t height_;
  std::vector<std::byte> samples_;
};

}  // namespace gput::figure
