#pragma once

#include "base/text.h"
#include "ops/pointwise/lookup.h"
#include "ops/render/transfer_function.h"

namespace gput::figure {

using ops::Colour;

inline constexpr Colour kBlack{0, 0, 0};
inline constexpr Colour kWhite{1, 1, 1};

// Parses a name such as "red", or hexadecimal RRGGBB with an optional #. Throws UsageError.
Colour parseColour(std::string_view text);

// Converts a colour component from 0..1 to a whole number in 0..255.
inline double levelOf(double share) { return std::round(255 * std::clamp(share, 0.0, 1.0)); }

struct ColourMap {
  // The colour at a position from 0 to 1, interpolated linearly between the control points.
  [[nodiscard]] Colour at(double place) const;

  ops::ControlPoints<Colour> points;

  // True if the middle of the map stands for zero, as in coolwarm.
  bool diverges = false;
};

// A map through these colours, evenly spaced.
ColourMap evenMap(const std::vector<Colour>& colours);

Words colourMapNames();
ColourMap namedMap(std::string_view name);

// Makes a map of an array of 3xN samples. Throws Error for another shape.
ColourMap readMap(Graph& graph, Array colours);

// Maps each integer sample n to colours[n], in 8-bit RGB.
Array lookUpColours(Graph& graph, Array entries, const std::vector<Colour>& colours);

struct Tint {
  Colour colour;
  double opacity;
};

// The same in premultiplied RGBA.
Array lookUpTints(Graph& graph, Array entries, const std::vector<Tint>& tints);

}  // namespace gput::figure
