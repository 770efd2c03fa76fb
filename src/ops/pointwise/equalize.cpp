#include "ops/pointwise/equalize.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "ops/pointwise/lookup.h"
#include "ops/reduce/histogram.h"

namespace gput::ops {

Array equalize(Graph& graph, Array input, int64_t bins, double amount, bool asUnu) try {
  const auto [low, high] = findRange(graph, input, {});
  const std::vector<uint64_t> counts = findHistogram(graph, input, low, high, bins).counts;
  const auto total = static_cast<double>(
      std::max<uint64_t>(1, std::accumulate(counts.begin(), counts.end(), uint64_t{0})));
  if (std::isinf((high - low) * (total + static_cast<double>(bins)))) {
    throw Error("the range of the samples is too wide; scale them down first");
  }
  // An array of one value keeps it.
  LookupTable table{
      .span = {low, high > low ? high : low + std::abs(low) + 1}, .blends = true, .asUnu = asUnu};
  double below = 0;
  for (int64_t edge = 0; edge <= bins; ++edge) {
    const double plain = (high - low) * static_cast<double>(edge) / static_cast<double>(bins) + low;
    const double flat = (high - low) * below / total + low;
    table.numbers.push_back((flat - plain) * amount + plain);
    if (edge < bins) below += static_cast<double>(counts[edge]);
  }
  Header output = input->header();
  output.recordOperation("heq", fmt::format("{},0", bins));
  return lookUp(graph, input, std::move(table), std::nullopt, std::move(output));
} catch (const SamplesNeeded&) {
  return graph.addHeaderOnly(input, input->header().type);
}

}  // namespace gput::ops
