#include "figure/overlay/overlay_kind.h"

#include "array/values/label_evidence.h"
#include "base/error.h"
#include "figure/colour/labels.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/collect.h"
#include "ops/reduce/extremes.h"
#include "ops/reduce/regions.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr int64_t kMostScatteredLabels = 8;
constexpr int64_t kMostTerraces = 16;

// An object fills more of its box than this.
constexpr double kLeastFill = 0.2;

// True if there are many values, and most of them, or those of most samples, are each spread over
// the array, as the levels of a scan are.
bool hasScatteredLevels(Graph& graph, Array layer) {
  const ops::Regions regions(
      graph, {.array = layer, .hints = kNoChannels, .labels = layer, .measuresValues = false});
  double samples = 0;
  double scattered = 0;
  int64_t scatteredLevels = 0;
  for (int64_t number = 0; number < regions.size(); ++number) {
    const ops::Region region = regions[number];
    const auto count = static_cast<double>(region.count);
    double box = 1;
    for (const Range& side : region.box)
      box *= static_cast<double>(std::max<int64_t>(1, side.size()));
    samples += count;
    if (count >= kLeastFill * box) continue;
    scattered += count;
    ++scatteredLevels;
  }
  return regions.size() > kMostScatteredLabels &&
         (2 * scattered > samples || 2 * scatteredLevels > regions.size());
}

bool hasFractions(Graph& graph, Array input) {
  if (!isFloating(input->header().type)) return false;
  const ops::Expression value(input);
  const ops::Expression away(OP_SUBTRACT, {value, {OP_ROUND_HALVES_UP, {value}}});
  const Array fractions = ops::addPointwise(graph, {input, {OP_ABS, {away}}, {SampleType::Float}});
  return ops::findExtremes(graph, fractions).greatest > kScalingError;
}

// True for a smooth field that was rounded, as a dose in whole grays is. It has plateaus as labels
// do, but along both rows and columns nearly every change is a small step between many levels.
bool isTerraced(Graph& graph, const Scene& scene) {
  constexpr int64_t kPlanes = 5;
  constexpr int64_t kLongestSide = 512;
  const Array volume = firstOfSeries(graph, scene.array(), scene.dimension());
  const Box whole = Box::whole(volume->header());
  const int64_t depth = scene.dimension() > 2 ? whole[2].size() : 1;
  std::set<double> levels;
  std::array<double, 2> changes{};
  std::array<double, 2> steps{};
  for (int64_t number = 0; number < std::min(kPlanes, depth); ++number) {
    Box box = whole;
    for (const size_t axis : {0, 1}) {
      box[axis] =
          (Range{0, kLongestSide} + (whole[axis].size() - kLongestSide) / 2).within(whole[axis]);
    }
    if (scene.dimension() > 2)
      box[2] = Range{0, 1} + (2 * number + 1) * depth / (2 * std::min(kPlanes, depth));
    const std::vector<double> plane = ops::collect(graph, ops::crop(graph, volume, box));
    const int64_t width = box[0].size();
    for (int64_t i = width + 1; i < std::ssize(plane); ++i) {
      for (const size_t axis : {0, 1}) {
        const double change = std::abs(plane[i] - plane[i - (axis == 0 ? 1 : width)]);
        if (!(change > 0)) continue;
        changes[axis] += 1;
        steps[axis] += change <= 2 ? 1 : 0;
        if (std::ssize(levels) <= kMostTerraces) levels.insert(plane[i]);
      }
    }
  }
  return std::ssize(levels) > kMostTerraces && steps[0] > 0.75 * changes[0] &&
         steps[1] > 0.75 * changes[1];
}

}  // namespace

OverlayKind classifyOverlay(Graph& graph, Array input, const AxisHints& hints) {
  const Scene layers(graph, roundedLabels(graph, input), hints, layerCount(input->header()));
  if (layers.isRgb()) throw Error("an overlay holds numbers, and this one holds colours");
  const ValueKind kind = ops::recogniseValues(graph, input);
  if (kind == ValueKind::Labels) {
    const bool mayBeValues = !isLabelMap(input->header()) && layers.channelCount() == 1;
    return mayBeValues && isTerraced(graph, layers) ? OverlayKind::Values : OverlayKind::Labels;
  }
  if (kind == ValueKind::Mask) return OverlayKind::Mask;
  const ops::Extremes extremes = ops::findExtremes(graph, input);
  if (!extremes.foundFinite()) return OverlayKind::Mask;
  const bool isFractional = hasFractions(graph, input);
  if (extremes.least > -kScalingError && extremes.greatest < 1 + kScalingError) {
    return isFractional ? OverlayKind::Probabilities : OverlayKind::Mask;
  }

  // Objects may be too small to be recognised as labels.
  const auto isScattered = [&](Array layer) { return hasScatteredLevels(graph, layer); };
  return isFractional || std::ranges::any_of(layers.channels(graph), isScattered)
             ? OverlayKind::Values
             : OverlayKind::Labels;
}

}  // namespace gput::figure
