#pragma once

#include "ops/reduce/collect.h"
#include "ops/reduce/value_range.h"

namespace gput::figure {

// The finite values at evenly spread places of an array, without a scanner's padding or a lone wild
// value.
class Distribution {
 public:
  Distribution(Graph& graph, Array array);
  Distribution(const Distribution&) = delete;

  [[nodiscard]] bool isEmpty() const { return values_.empty(); }

  // From the darkest to the brightest, but for a few at either end.
  [[nodiscard]] ops::ValueRange bulk() const;

  // Whether so few values are above the least that they say little.
  [[nodiscard]] bool isSparse() const;

  // Whether they are one background and its noise. Anything else is too rare to be among them.
  [[nodiscard]] bool isNoise() const;

  // Above this, a sample is far out of the bulk.
  [[nodiscard]] double farAbove() const;

  // Where the bulk is only a background and its noise, the greatest value of what lies far above
  // it. Unset when nothing does but hot pixels. `array` is the one that the values came from.
  [[nodiscard]] std::optional<double> sparseSignal(Graph& graph, Array array) const;

  // For a CT, the value of water: 0 in Hounsfield units, or 1024 as many scanners store them.
  [[nodiscard]] std::optional<double> water() const;

  // Above this, values stand out from their background.
  [[nodiscard]] double threshold() const;

 private:
  using Values = std::span<const double>;

  [[nodiscard]] Values between(double low, double high) const;
  [[nodiscard]] double shareOf(double low, double high) const;
  [[nodiscard]] Values aboveLeast() const;
  [[nodiscard]] bool noiseWouldShow() const;
  [[nodiscard]] double coherence() const;
  void dropStrays();

  std::vector<double> inFileOrder_, sorted_;
  Values values_;  // those of sorted_ that are not outliers
};

// What the user says of the values that are shown.
struct Window {
  std::optional<ops::RangeEnd> low, high;
};

// An end that is not given is the bulk's, or a sparse signal's. With `centresZero` it mirrors the
// other.
ops::ValueRange findWindow(Graph& graph, Array array, const Window& window, bool centresZero);

}  // namespace gput::figure
