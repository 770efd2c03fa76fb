#pragma once

#include "figure/draw/annotations.h"
#include "ops/rearrange/inset.h"

namespace gput::figure {

// The most pixels on a side of a picture, as docs/pictures.md states.
inline constexpr int64_t kLongestSide = 16384;

// The options that all figures share.
struct PageStyle {
  // In pixels. A width comes only with a height, and the figure then has just that size.
  std::optional<int64_t> width, height;

  Colour background = kBlack;
  bool hasBar = false;  // true to add a key for the input's own colours
  std::string caption;  // a line for the bottom left corner, or empty
};

// The width that `style` leaves beside the keys, or nothing if it has none. Throws Error if that is
// less than `least`.
std::optional<int64_t> widthBeside(const std::vector<Canvas>& keys, const PageStyle& style,
                                   int64_t least);

// A finished figure: pictures, text and keys on a plain background. Nothing on it overlaps.
class Page {
 public:
  // The size is that of the part left of the keys.
  Page(Graph& graph, std::array<int64_t, 2> size, const Colour& background)
      : graph_(graph), size_(size), background_(background) {}

  // Each puts the item's top left corner at this pixel. A picture is 8-bit RGB, and may be a
  // series.
  void place(Array picture, int64_t x, int64_t y);
  void place(const Canvas& canvas, int64_t x, int64_t y);
  void place(const Lettering& text, int64_t x, int64_t y);

  // Widens the page to hold the keys, and makes it taller if they need that.
  void addKeys(const std::vector<Canvas>& keys);

  // Returns the page with the geometry of its first picture, which must be placed before any text.
  [[nodiscard]] Array compose() const;

 private:
  Graph& graph_;
  std::array<int64_t, 2> size_;
  Colour background_;
  std::vector<ops::Patch> patches_;
};

// Makes a figure of one picture, with its keys on the right and the style's caption below.
class SinglePicture {
 public:
  // `size` is the picture's own, which holds unless the style has one. With `keepsShape` the
  // picture keeps its proportions, and else it fills the room that there is.
  SinglePicture(std::array<int64_t, 2> size, bool keepsShape, const PageStyle& style);

  [[nodiscard]] KeyStyle keyStyle() const;

  // Calls `draw` with the size that the picture must have.
  [[nodiscard]] Array compose(Graph& graph, const std::vector<Canvas>& keys,
                              const std::function<Array(std::array<int64_t, 2>)>& draw) const;

 private:
  [[nodiscard]] std::array<int64_t, 2> sizeWithin(std::optional<int64_t> width) const;

  std::array<int64_t, 2> size_;
  bool keepsShape_;
  const PageStyle& style_;
  int64_t textSize_;
  int64_t footer_;  // the height of the caption's strip
};

}  // namespace gput::figure
