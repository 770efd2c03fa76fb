#include "ops/reduce/value_range.h"

#include <cmath>
#include <numeric>

#include "ops/reduce/extremes.h"
#include "ops/reduce/histogram.h"

namespace gput::ops {
namespace {

bool clips(const RangeEnd& end) { return end.isPercent && end.amount != 0; }

double resolve(const RangeEnd& end, bool fromBelow, const Extremes& extremes,
               const std::vector<uint64_t>& counts) {
  if (!end.isPercent) return end.amount;
  if (!extremes.foundFinite()) return 0;
  const auto least = static_cast<double>(extremes.least);
  const auto greatest = static_cast<double>(extremes.greatest);
  const double extreme = fromBelow ? least : greatest;
  if (!clips(end)) return extreme;

  const int64_t bins = std::ssize(counts);
  const auto countAt = [&](int64_t depth) { return counts[fromBelow ? depth : bins - 1 - depth]; };
  const uint64_t total = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
  const double target = std::abs(end.amount) * static_cast<double>(total) / 100;
  int64_t depth = 1;
  for (uint64_t sum = countAt(0) + countAt(1);
       static_cast<double>(sum) < target && depth + 1 < bins;) {
    sum += countAt(++depth);
  }
  const auto bin = static_cast<double>(fromBelow ? depth - 1 : bins - depth);
  const double value = (greatest - least) * bin / static_cast<double>(bins - 1) + least;
  return end.amount > 0 ? value : 2 * extreme - value;
}

}  // namespace

ValueRange findRange(Graph& graph, Array input, const RangeParams& params) {
  if (!params.low.isPercent && !params.high.isPercent) {
    return {params.low.amount, params.high.amount};
  }
  const SampleType type = input->header().type;
  const bool isBlind = params.blind8 && sizeOf(type) == 1;
  Extremes extremes = isBlind ? Extremes{lowestValue(type), highestValue(type)} : Extremes{};
  // The other files of a batch may have wider types.
  if (!isBlind || params.scope == Scope::Batch) {
    extremes = findExtremes(graph, input, params.scope, extremes);
  }
  Histogram histogram;
  if (clips(params.low) || clips(params.high)) {
    histogram = findHistogram(graph, input, static_cast<double>(extremes.least),
                              static_cast<double>(extremes.greatest), params.bins, params.scope);
  }
  return {resolve(params.low, true, extremes, histogram.counts),
          resolve(params.high, false, extremes, histogram.counts)};
}

}  // namespace gput::ops
