#include "ops/render/transfer_function.h"

#include <cfloat>

namespace gput::ops {
namespace {

float asFloat(double value) {
  return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

void setOpacity(Appearance& appearance, const ControlPoints<double>& knots) {
  const auto add = [&](double from, double to, const auto& anchor, double slope) {
    if (anchor.second == 0 && slope == 0) return;
    appearance.opacity[appearance.opacityPieces++] = {
        asFloat(from), asFloat(to), asFloat(anchor.first), asFloat(anchor.second), asFloat(slope)};
  };
  add(-FLT_MAX, knots[0].first, knots[0], 0);
  double narrowest = knots.size() > 1 ? FLT_MAX : 1;
  for (size_t i = 1; i < knots.size(); ++i) {
    const double width = knots[i].first - knots[i - 1].first;
    add(knots[i - 1].first, knots[i].first, knots[i - 1],
        (knots[i].second - knots[i - 1].second) / width);
    narrowest = std::min(narrowest, width);
  }
  add(knots.back().first, FLT_MAX, knots.back(), 0);
  appearance.clearUpTo = appearance.opacityPieces > 0
                             ? std::nextafter(appearance.opacity[0].from, INFINITY)
                             : INFINITY;
  appearance.leastRise = std::max(asFloat(1e-4 * narrowest), 1e-30F);
}

void setColours(Appearance& appearance, const ControlPoints<Colour>& knots) {
  std::ranges::transform(knots[0].second, appearance.lowestColour, asFloat);
  for (size_t i = 1; i < knots.size(); ++i) {
    const auto& [from, before] = knots[i - 1];
    const auto& [to, after] = knots[i];
    ColourPiece& piece = appearance.colour[appearance.colourPieces++];
    piece = {asFloat(from), asFloat(to)};
    std::ranges::transform(1 / (to - from) * (after - before), piece.slope, asFloat);
  }
}

}  // namespace

Appearance appearanceOf(const TransferFunction& look) {
  Appearance appearance{.isSurface = look.surface.has_value(), .isTinted = look.isTinted};
  if (look.surface) {
    appearance.clearUpTo = asFloat(*look.surface);
  } else {
    setOpacity(appearance, look.opacity);
  }
  if (!look.isTinted) setColours(appearance, look.colours);
  return appearance;
}

}  // namespace gput::ops
