#pragma once

#include "figure/draw/canvas.h"

namespace gput::figure {

// The font size, in pixels, that suits a picture of this height.
inline int64_t textSizeFor(int64_t height) { return std::max<int64_t>(11, height / 28); }

// Draws the anatomical side letters: four, for the panel's left, right, top and bottom edges.
void drawSides(Canvas& canvas, const Rectangle& panel, std::string_view letters);

// Draws a scale bar of a round length at the panel's bottom right. `unit` is the unit of
// `pixelSize`, and may be empty.
void drawScaleBar(Canvas& canvas, const Rectangle& panel, double pixelSize,
                  const std::string& unit);

// A colour bar with ticks, to stand beside a picture that is `height` pixels high.
Canvas drawColourBar(const ColourMap& map, ops::ValueRange range, int64_t height,
                     const std::string& title = {});

struct LegendEntry {
  std::string name;
  Colour colour;
};

// A legend of colour swatches and names, with as many of the `count` entries as fit in `height`.
Canvas drawLegend(int64_t count, const std::function<LegendEntry(int64_t)>& entryAt,
                  int64_t height);

}  // namespace gput::figure
