#pragma once

#include "base/text.h"
#include "ops/pointwise/lookup.h"
#include "ops/render/transfer_function.h"

namespace gput::figure {

using ops::Colour;

inline constexpr Colour kBlack{0, 0, 0};
inline constexpr Colour kWhite{1, 1, 1};

// A name such as red, or RRGGBB in hexadecimal after any #. Throws UsageError.
Colour parseColour(std::string_view text);

// From 0 to 255.
inline double levelOf(double share) { return std::round(255 * std::clamp(share, 0.0, 1.0)); }

struct ColourMap {
  // Between 0 and 1.
  [[nodiscard]] Colour at(double place) const;

  ops::ControlPoints<Colour> knots;

  // Set when its middle stands for zero.
  bool diverges = false;
};

ColourMap evenMap(const std::vector<Colour>& colours);

Words colourMapNames();
ColourMap namedMap(std::string_view name);

// From 3xN samples. Throws Error for another shape.
ColourMap readMap(Graph& graph, Array colours);

// One of 8-bit RGB for each whole value from 0 on. An alpha is 0 for the first, else 255.
Array lookUpColours(Graph& graph, Array entries, const std::vector<Colour>& colours,
                    bool hasAlpha = false);

}  // namespace gput::figure
