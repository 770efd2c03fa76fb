#include "ops/restore/bias_entropy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace gput::ops {
namespace {

constexpr double kEntropyRange = 3;     // of log values, on either side of 0
constexpr double kEntropyFloor = 0.01;  // added to the density, so that stray values do not pull
constexpr size_t kBinsPerBandwidth = 2;
constexpr size_t kParzenReach = 4 * kBinsPerBandwidth;

std::vector<double> parzenBlurred(std::vector<double> bins) {
  std::array<double, kParzenReach + 1> taps{};
  double total = 0;
  for (size_t tap = 0; tap < taps.size(); ++tap) {
    const double widths = static_cast<double>(tap) / kBinsPerBandwidth;
    taps[tap] = std::exp(-widths * widths / 2);
    total += (tap > 0 ? 2 : 1) * taps[tap];
  }
  const std::vector<double> in = bins;
  for (size_t i = kParzenReach; i + kParzenReach < in.size(); ++i) {
    double sum = in[i];
    for (size_t tap = 1; tap < taps.size(); ++tap) sum += taps[tap] * (in[i - tap] + in[i + tap]);
    bins[i] = sum / total;
  }
  return bins;
}

}  // namespace

void entropySlopes(std::span<const BiasSample> samples, size_t groups, double bandwidth,
                   std::span<double> slopes, std::span<double> curvatures) {
  // The histograms lie end to end, with margins that the blurs do not cross.
  constexpr size_t kMargin = 2 * kParzenReach + 3;
  const double perUnit = kBinsPerBandwidth / bandwidth;
  const size_t length = static_cast<size_t>(2 * kEntropyRange * perUnit) + 2 * kMargin;
  const auto binOf = [&](const BiasSample& sample) {
    const double value = std::clamp(sample.raw - sample.field, -kEntropyRange, kEntropyRange);
    const double place = (value + kEntropyRange) * perUnit;
    const auto bin = static_cast<int>(place);
    return std::pair(sample.group * length + kMargin + bin, place - bin);
  };

  std::vector<double> costs(groups * length);
  for (const BiasSample& sample : samples) {
    const auto [bin, part] = binOf(sample);
    costs[bin] += sample.weight * (1 - part);
    costs[bin + 1] += sample.weight * part;
  }
  costs = parzenBlurred(std::move(costs));
  const double scale = perUnit * static_cast<double>(groups) / kEntropyFloor;
  for (double& cost : costs) cost = -std::log(1 + cost * scale);
  costs = parzenBlurred(std::move(costs));

  for (const BiasSample& sample : samples) {
    const auto [bin, part] = binOf(sample);
    const double before = costs[bin] - costs[bin - 1];
    const double across = costs[bin + 1] - costs[bin];
    const double after = costs[bin + 2] - costs[bin + 1];
    const double bend = (1 - part) * (across - before) + part * (after - across);
    slopes[sample.index] =
        sample.weight * (across + (1 - part) * before + part * after) * perUnit / 2;
    curvatures[sample.index] = sample.weight * (std::max(bend, 0.0) * perUnit * perUnit + 1);
  }
}

}  // namespace gput::ops
