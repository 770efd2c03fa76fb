#pragma once

#include <optional>

#include "ops/reduce/extremes.h"

namespace gput::ops {

enum class Statistic { Min, Max, Mean, Deviation, Percentile, Otsu };

// Where a percentile lies among `count` sorted samples: `fraction` of the way between two ranks, as
// in NumPy's default method.
struct PercentilePlace {
  PercentilePlace(double percent, uint64_t count);

  [[nodiscard]] double between(double low, double high) const;

  std::array<uint64_t, 2> ranks;
  double fraction;
};

// Computes statistics of an array's finite samples, and caches what several of them share. Each is
// NaN if there is no finite sample, and is the same on every device and at every tile size.
class Statistics {
 public:
  Statistics(Graph& graph, Array array) : graph_(graph), array_(array) {}

  // `percent`, from 0 to 100, is used only by Statistic::Percentile.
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
