#include "ops/register/pyramid.h"

#include <numeric>

#include "base/error.h"
#include "ops/convolve/non_finite.h"
#include "ops/pointwise/pointwise.h"
#include "ops/reduce/collect.h"
#include "ops/reduce/extremes.h"
#include "ops/reduce/value_range.h"

namespace gput::ops {
namespace {

// A cubic B-spline, which is close to a Gaussian with a sigma of 0.58 output voxels.
constexpr const char* kSmoothCurve = "cubic:1,0";

// Coarser levels keep this many voxels across a thin slab.
constexpr int64_t kFewestVoxels = 6;

// True if, within this range, each sample says nothing about the next.
bool isWhiteNoise(const std::vector<double>& samples, const ValueRange& range) {
  const auto at = [&](size_t i) {
    return std::clamp(samples[i % samples.size()], range.low, range.high);
  };
  double near = 0;
  double far = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t other = i * 7919 + samples.size() / 3;
    if (std::isnan(at(i) + at(i + 1) + at(other))) continue;
    near += std::abs(at(i) - at(i + 1));
    far += std::abs(at(i) - at(other));
  }
  return near > 0.85 * far;
}

// Returns the values that map to 0 and 1. Each end leaves out a hundredth of the samples on its
// side of the mean, so metal and hot pixels do not count, and sparse signal does.
ValueRange contrastOf(std::vector<double> samples) {
  std::erase_if(samples, [](double value) { return !std::isfinite(value); });
  if (samples.empty()) return {};
  const auto ranked = [&](int64_t rank) {
    std::ranges::nth_element(samples, samples.begin() + rank);
    return samples[rank];
  };
  const int64_t count = std::ssize(samples);
  const double low = ranked(count / 1000);
  const double high = ranked(count - 1 - count / 1000);
  double sum = 0;
  for (const double value : samples) sum += std::clamp(value, low, high);
  const double mean = sum / static_cast<double>(count);
  const int64_t above = std::ranges::count_if(samples, [&](double value) { return value > mean; });
  ValueRange range{ranked((count - above) / 100), ranked(count - 1 - above / 100)};

  // CT scanners pad the circle that they reconstruct, and its edge does not move with the patient.
  const auto isAir = [](double value) { return std::abs(value + 1000) < 50; };
  if (range.low < -1100 && range.high > -500 &&
      std::ranges::count_if(samples, isAir) > count / 20) {
    range.low = -1024;
  }
  return range;
}

}  // namespace

double PlacedGrid::finestSpacing() const {
  return std::min({spacing(0), spacing(1), spacing(dimensions() - 1)});
}

size_t PlacedGrid::facesAt(const Sizes3& at) const {
  size_t faces = 0;
  for (size_t i = 0; i < dimensions(); ++i) faces += at[i] == 0 || at[i] + 1 == sizes[i];
  return faces;
}

PlacedGrid PlacedGrid::resized(const Sizes3& newSizes) const {
  AffineMap toOld;
  for (size_t i = 0; i < 3; ++i) {
    toOld.columns[i][i] = static_cast<double>(sizes[i]) / static_cast<double>(newSizes[i]);
    toOld.shift[i] = (toOld.columns[i][i] - 1) / 2;
  }
  return {newSizes, toWorld * toOld};
}

PlacedGrid PlacedGrid::coarsened(double newSpacing) const {
  Sizes3 fewer = sizes;
  for (size_t i = 0; i < 3; ++i) {
    const double ratio = newSpacing / spacing(i);
    if (ratio < 1.2) continue;
    fewer[i] = std::max<int64_t>(std::min(sizes[i], kFewestVoxels),
                                 std::llround(static_cast<double>(sizes[i]) / ratio));
  }
  return resized(fewer);
}

PlacedGrid PlacedGrid::limitedTo(int64_t most) const {
  PlacedGrid grid = *this;
  for (double step = finestSpacing(); grid.count() > most; step *= 1.05) grid = coarsened(step);
  return grid;
}

Array resampled(Graph& graph, Array input, const Samplings& samplings, const char* curve) {
  Header output = input->header();
  output.type = SampleType::Float;
  ConvolveParams params{.work = SampleType::Float};
  for (size_t i = 0; i < output.axes.size(); ++i) {
    if (i >= 3 || !samplings[i]) {
      params.axes.emplace_back(output.axes[i].size);
    } else {
      params.axes.emplace_back(Curve(curve), 1, *samplings[i], true);
      output.axes[i].size = samplings[i]->outputSize;
    }
  }
  if (!fitsFloat(input->header().type)) params.work = SampleType::Double;
  return convolve(graph, input, std::move(output), std::move(params), NonFinite::Stays);
}

Array onGrid(Graph& graph, const PlacedVolume& scan, const PlacedGrid& grid, const char* curve) {
  Samplings samplings;
  for (size_t i = 0; i < grid.dimensions(); ++i) {
    if (grid.sizes[i] == scan.grid.sizes[i] && grid.spacing(i) > 1.5 * grid.finestSpacing())
      continue;
    samplings[i] = Sampling::whole(scan.grid.sizes[i], grid.sizes[i], true);
  }
  return resampled(graph, scan.array, samplings, curve);
}

Pyramid::Pyramid(Graph& graph, const PlacedVolume& scan, std::string_view role)
    : graph_(&graph), finest_{scan.array, scan.grid.limitedTo(kMostWorkingVoxels)} {
  if (grid().sizes != scan.grid.sizes) {
    finest_.array = graph.persist(onGrid(graph, scan, grid(), "tent"));
  }
  constexpr int64_t kRangeSamples = 1 << 16;
  const std::vector<double> samples =
      collect(graph, onGrid(graph, finest_, grid().limitedTo(kRangeSamples), "cheap"));
  ValueRange range = contrastOf(samples);
  // Any signal is then as sparse as beads are, and lies above the range.
  if (isWhiteNoise(samples, range)) {
    const Array smooth = onGrid(graph, finest_, grid(), kSmoothCurve);
    range.high = std::max(range.high, static_cast<double>(findExtremes(graph, smooth).greatest));
  }
  if (!(range.low < range.high)) {
    const Extremes all = findExtremes(graph, finest_.array);
    if (!all.foundFinite())
      throw NoFit("{} is empty or all NaN, so there is nothing to align", role);
    range = {static_cast<double>(all.least), static_cast<double>(all.greatest)};
    if (range.low == range.high) {
      throw NoFit("{} is {:g} everywhere, so there is nothing to align", role, range.low);
    }
  }
  const Expression offset(OP_SUBTRACT, {Expression(finest_.array), range.low});
  const Expression scaled(OP_MULTIPLY, {offset, 1 / (range.high - range.low)});
  finest_.array = graph.persist(addPointwise(
      graph, {finest_.array, Expression(OP_CLAMP, {0, scaled, 1}), {SampleType::Float}}));
}

PlacedVolume Pyramid::level(const PlacedGrid& grid) {
  Array& level = levels_[grid.sizes];
  if (!level) level = graph_->persist(onGrid(*graph_, finest_, grid, kSmoothCurve));
  return {level, grid};
}

PlacedVolume Pyramid::sharpLevel(const PlacedGrid& grid) {
  return grid.sizes == finest_.grid.sizes ? finest_ : level(grid);
}

}  // namespace gput::ops
