#pragma once

#include "figure/draw/canvas.h"

namespace gput::figure {

// The font size, in pixels, that suits a picture of this height.
inline int64_t textSizeFor(int64_t height) { return std::max<int64_t>(11, height / 28); }

// The height of a strip that holds one line of text.
inline int64_t lineHeightFor(int64_t textSize) { return Lettering::heightAt(textSize) + 1; }

// Formats a number with up to 12 digits and a typographic minus sign.
std::string numberText(double number);

// A scale bar of a round length, up to `room` pixels, after its label. `unit` is the unit of
// `pixelSize`, and may be empty.
Canvas drawScaleBar(double room, double pixelSize, const std::string& unit, int64_t textSize,
                    const Colour& background);

// How to draw a key, which is a colour bar or a legend that stands beside a picture.
struct KeyStyle {
  int64_t height;  // in pixels; a key is at least 96 high
  int64_t textSize;
  Colour background = kBlack;
  std::string title;  // may be empty
};

// A colour bar with ticks at round numbers, and at up to two `marks`, between which it has none. If
// it `isClipped`, a tip on its end of the greater magnitude says that values go on beyond it.
Canvas drawColourBar(const ColourMap& map, ops::ValueRange range, const KeyStyle& style,
                     const std::vector<double>& marks = {}, bool isClipped = false);

struct LegendEntry {
  std::string name;
  Colour colour;
};

// A legend of colour swatches and names, with as many of the `count` entries as fit in three
// columns.
Canvas drawLegend(int64_t count, const std::function<LegendEntry(int64_t)>& entryAt,
                  const KeyStyle& style);

inline Canvas drawLegend(const std::vector<LegendEntry>& entries, const KeyStyle& style) {
  return drawLegend(
      std::ssize(entries), [&](int64_t i) { return entries[i]; }, style);
}

}  // namespace gput::figure
