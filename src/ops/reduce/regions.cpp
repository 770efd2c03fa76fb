#include "ops/reduce/regions.h"

#include "base/error.h"
#include "ops/reduce/region_percentiles.h"

namespace gput::ops {

Regions::Regions(Graph& graph, const RegionParams& params, const std::vector<double>& percents)
    : inputs_(graph, params), percentCount_(percents.size()) {
  if (!percents.empty() || params.isReadAgain) inputs_.retainIn(graph);
  totals_ = findTotals(graph, inputs_);
  if (!percents.empty()) percentiles_ = findPercentiles(graph, inputs_, totals_, percents);
}

Region Regions::operator[](int64_t number) const {
  const RegionTotals& totals = (*totals_)[number];
  const int64_t group = totals_->groupOf(number);
  const bool isUnsigned = inputs_.types().labelType == static_cast<int>(SampleType::ULong);
  Region region{.channel = inputs_.channelOf(group),
                .layer = inputs_.layerOf(group),
                .label = isUnsigned ? static_cast<long double>(static_cast<uint64_t>(totals.label))
                                    : static_cast<long double>(totals.label),
                .count = static_cast<int64_t>(totals.count),
                .nonFinite = static_cast<int64_t>(totals.nonFinite)};
  if (inputs_.types().valueType != ABSENT && totals.count > 0) {
    const SampleType type = inputs_.grid().type;
    region.least = sampleOfKey(~totals.keys[0], type);
    region.greatest = sampleOfKey(totals.keys[1], type);
    region.greatestKey = totals.keys[1];
    region.moments = momentsOf(totals, type);
  }
  if (percentCount_ > 0) {
    region.percentiles = std::span(percentiles_).subspan(number * percentCount_, percentCount_);
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    region.centroid[axis] = static_cast<double>(totals.positions[axis]) /
                            static_cast<double>(region.count + region.nonFinite);
    region.box[axis] = {~totals.box[2 * axis], int64_t{totals.box[2 * axis + 1]} + 1};
  }
  return region;
}

Box findBounds(Graph& graph, Array array, Array mask, const AxisHints& hints) {
  const Regions layers(graph,
                       {.array = array, .hints = hints, .mask = mask, .measuresValues = false});
  if (layers.size() == 0) throw Error("the mask is 0 everywhere, so it has no bounds");
  Box box = Box::whole(array->header());
  const std::vector<size_t> spatial = Axes(array->header(), hints).space;
  for (int64_t layer = 0; layer < layers.size(); ++layer) {
    for (size_t i = 0; i < spatial.size(); ++i) {
      const Range own = layers[layer].box[i];
      box[spatial[i]] = layer == 0 ? own : own.hull(box[spatial[i]]);
    }
  }
  return box;
}

std::vector<Overlap> findOverlaps(Graph& graph, std::span<const Array> pair) {
  for (const Array& labels : pair) graph.retain(labels);
  const auto countLabels = [&](Array labels, Array agreeing) {
    return Regions(graph, {.array = pair[1],
                           .labels = labels,
                           .mask = agreeing,
                           .maskHoldsLabels = agreeing != nullptr,
                           .measuresValues = false});
  };
  const std::array sides{countLabels(pair[0], nullptr), countLabels(pair[1], nullptr)};
  if (sides[0].inputs().groupCount() != sides[1].inputs().groupCount()) {
    throw Error(
        "one has {} layers and the other {}, so their labels cannot be paired; take one of each "
        "with `slice`",
        sides[0].inputs().groupCount(), sides[1].inputs().groupCount());
  }
  const Regions both = countLabels(pair[0], pair[1]);
  std::vector<Overlap> overlaps;

  const auto keyOf = [](const auto& labelled) { return std::pair(labelled.layer, labelled.label); };
  std::vector<Overlap> each;
  for (size_t side = 0; side < 3; ++side) {
    const Regions& regions = side < 2 ? sides[side] : both;
    for (int64_t number = 0; number < regions.size(); ++number) {
      const Region region = regions[number];
      each.emplace_back(Overlap{region.layer, region.label}).counts[side] = region.count;
    }
    std::ranges::inplace_merge(each, each.end() - regions.size(), {}, keyOf);
  }
  for (const Overlap& next : each) {
    if (overlaps.empty() || keyOf(overlaps.back()) != keyOf(next)) {
      overlaps.push_back({next.layer, next.label});
    }
    std::array<int64_t, 3>& counts = overlaps.back().counts;
    std::ranges::transform(counts, next.counts, counts.begin(), std::plus());
    // A negative label and a huge unsigned one may have the same bits.
    counts[2] = std::min(counts[2], counts[1]);
  }
  return overlaps;
}

}  // namespace gput::ops
