#pragma once

#include "figure/draw/canvas.h"

namespace gput::figure {

// The size of text beside a picture this high.
inline int64_t textSizeFor(int64_t height) { return std::max<int64_t>(11, height / 28); }

// The letters are those of the left, right, top and bottom edges.
void drawSides(Canvas& canvas, const Rectangle& panel, std::string_view letters);

// A round length at the bottom right. `unit` is that of `pixelSize`, and may be empty.
void drawScaleBar(Canvas& canvas, const Rectangle& panel, double pixelSize,
                  const std::string& unit);

// Keys to stand beside a picture of `height`.
Canvas drawColourBar(const ColourMap& map, ops::ValueRange range, int64_t height,
                     const std::string& title = {});

struct LegendEntry {
  std::string name;
  Colour colour;
};

// It lists as many of the `count` entries as it has room for.
Canvas drawLegend(int64_t count, const std::function<LegendEntry(int64_t)>& entryAt,
                  int64_t height);

}  // namespace gput::figure
