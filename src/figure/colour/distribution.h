#pragma once

#include "base/text.h"
#include "ops/reduce/collect.h"
#include "ops/reduce/value_range.h"

namespace gput::figure {

// The distribution of an array's values, estimated from up to 65,536 evenly spread samples. It
// leaves out NaN, infinity, a scanner's padding value and lone outliers.
class Distribution {
 public:
  Distribution(Graph& graph, Array array);
  Distribution(const Distribution&) = delete;

  [[nodiscard]] bool isEmpty() const { return values_.empty(); }

  // The range of the values, without the lowest 0.5% and the highest 0.2%.
  [[nodiscard]] ops::ValueRange bulk() const;

  // True if nearly all values equal the minimum, so that bulk() says little.
  [[nodiscard]] bool isSparse() const;

  // True if the values look like a constant background with noise.
  [[nodiscard]] bool isNoise() const;

  // A threshold far above bulk(), beyond which a sample is signal or a hot pixel.
  [[nodiscard]] double farAbove() const;

  // For a noisy background with rare bright spots: the brightest signal, found in the whole
  // `array`. Unset for any other array, and if the only bright samples are hot pixels.
  [[nodiscard]] std::optional<double> sparseSignal(Graph& graph, Array array) const;

  // If the array looks like a CT, the value of water: 0 (Hounsfield units) or 1024 (offset).
  [[nodiscard]] std::optional<double> water() const;

  // Otsu's threshold between the background and the foreground.
  [[nodiscard]] double threshold() const;

  // A value above which lies the whole body, and not its surroundings.
  [[nodiscard]] double skinLevel() const;

 private:
  using Values = std::span<const double>;

  [[nodiscard]] Values between(double low, double high) const;
  [[nodiscard]] double shareOf(double low, double high) const;
  [[nodiscard]] Values aboveLeast() const;
  [[nodiscard]] bool noiseWouldShow() const;
  [[nodiscard]] double coherence() const;
  void dropOutliers();

  std::vector<double> inFileOrder_, sorted_;
  Values values_;  // those of sorted_ that are not outliers
};

// The ends of a display window, as far as the user has given them.
struct Window {
  std::optional<ops::RangeEnd> low, high;
};

// The usual windows for a CT, in Hounsfield units. namedWindow() throws UsageError for another
// name.
Words windowNames();
ops::ValueRange namedWindow(std::string_view name);

// Completes a display window from the array's values. With `centresZero` it is symmetric about 0.
ops::ValueRange findWindow(Graph& graph, Array array, const Window& window, bool centresZero);

}  // namespace gput::figure
