#include "figure/compose/lightbox.h"

namespace gput::figure {

std::vector<int64_t> spreadPlanes(Range wanted, Range all, int64_t count) {
  count = std::min(count, all.size());
  wanted = wanted.within(all).empty() ? all : wanted.within(all);
  const int64_t size = wanted.size();
  const int64_t step = std::max<int64_t>(1, (size + count / 2) / count);
  const int64_t span = (count - 1) * step + 1;
  const bool isEven = size <= count || (span <= size + step / 2 && 20 * count * step >= 17 * size);
  const int64_t first =
      std::clamp(wanted.begin + (size - span) / 2, all.begin, std::max(all.begin, all.end - span));
  std::vector<int64_t> planes(count);
  for (int64_t i = 0; i < count; ++i) {
    planes[i] = isEven ? first + i * step : wanted.begin + (2 * i + 1) * size / (2 * count);
  }
  return planes;
}

std::vector<double> lightboxPositions(const Placement& placement, Plane plane, const Bounds& bounds,
                                      int64_t count) {
  const size_t c = normalOf(plane);
  const double step = placement.stepAlong(AffineMap().columns[c]);
  const double base = placement.snapped(placement.centre())[c];
  const auto planesIn = [&](const Bounds& box) {
    const auto firstAbove = [&](double at) { return std::llround(std::ceil((at - base) / step)); };
    const int64_t first = firstAbove(box.low[c]);
    return Range{first, std::max<int64_t>(first + 1, firstAbove(box.high[c]))};
  };
  std::vector<double> positions;
  for (const int64_t number : spreadPlanes(planesIn(bounds), planesIn(placement.bounds()), count)) {
    positions.push_back(base + step * static_cast<double>(number));
  }
  return positions;
}

}  // namespace gput::figure
