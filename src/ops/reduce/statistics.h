#pragma once

#include <optional>

#include "ops/reduce/extremes.h"

namespace gput::ops {

enum class Statistic { Min, Max, Mean, Deviation, Percentile, Otsu };

// A percentile lies linearly between the samples of two ranks, as by NumPy's default.
struct PercentilePlace {
  PercentilePlace(double percent, uint64_t count);

  [[nodiscard]] double between(double low, double high) const;

  std::array<uint64_t, 2> ranks;
  double fraction;
};

// Of an array's finite samples, and NaN where it has none. Each is the same on every device and at
// every tile size.
class Statistics {
 public:
  Statistics(Graph& graph, Array array) : graph_(graph), array_(array) {}

  // `percent` is for a percentile, which lies linearly between the two nearest samples.
  double find(Statistic statistic, double percent);

 private:
  const Extremes& extremes();
  double mean();
  double deviation();
  double percentile(double percent);
  double otsu();

  Graph& graph_;
  Array array_;
  std::optional<Extremes> extremes_;
  std::optional<double> mean_;
};

}  // namespace gput::ops
