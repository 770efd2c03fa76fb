#include "ops/render/transfer_function.h"

#include <cfloat>

namespace gput::ops {
namespace {

float asFloat(double value) {
  return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

void setOpacity(Appearance& appearance, const ControlPoints<double>& points) {
  const auto add = [&](double from, double to, const auto& anchor, double slope) {
    if (anchor.second == 0 && slope == 0) return;
    appearance.opacity[appearance.opacityPieces++] = {
        asFloat(from), asFloat(to), asFloat(anchor.first), asFloat(anchor.second), asFloat(slope)};
  };
  add(-FLT_MAX, points[0].first, points[0], 0);
  double narrowest = points.size() > 1 ? FLT_MAX : 1;
  for (size_t i = 1; i < points.size(); ++i) {
    const double width = points[i].first - points[i - 1].first;
    add(points[i - 1].first, points[i].first, points[i - 1],
        (points[i].second - points[i - 1].second) / width);
    narrowest = std::min(narrowest, width);
  }
  add(points.back().first, FLT_MAX, points.back(), 0);
  appearance.clearUpTo = appearance.opacityPieces > 0
                             ? std::nextafter(appearance.opacity[0].from, INFINITY)
                             : INFINITY;
  appearance.leastRise = std::max(asFloat(1e-4 * narrowest), 1e-30F);
}

void setColours(Appearance& appearance, const ControlPoints<Colour>& points) {
  std::ranges::transform(points[0].second, appearance.lowestColour, asFloat);
  for (size_t i = 1; i < points.size(); ++i) {
    const auto& [from, before] = points[i - 1];
    const auto& [to, after] = points[i];
    ColourPiece& piece = appearance.colour[appearance.colourPieces++];
    piece = {asFloat(from), asFloat(to)};
    std::ranges::transform(1 / (to - from) * (after - before), piece.slope, asFloat);
  }
}

}  // namespace

Appearance appearanceOf(const TransferFunction& transfer) {
  Appearance appearance{.isSurface = transfer.surface.has_value(), .isTinted = transfer.isTinted};
  if (transfer.surface) {
    appearance.clearUpTo = asFloat(*transfer.surface);
  } else {
    setOpacity(appearance, transfer.opacity);
  }
  if (!transfer.isTinted) setColours(appearance, transfer.colours);
  return appearance;
}

}  // namespace gput::ops
