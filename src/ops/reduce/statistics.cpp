#include "ops/reduce/statistics.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "array/values/ct_bands.h"
#include "ops/reduce/histogram.h"
#include "ops/reduce/sum.h"

namespace gput::ops {
namespace {

constexpr int kDigitBits = 13;
constexpr int64_t kMostWholeValues = 65536;
constexpr int64_t kOtsuBins = 256;

// A power of two that brings this magnitude below 1.
double scaleFor(long double magnitude) {
  constexpr int kLeastExponent = -1000;
  if (!(magnitude > 0) || std::isinf(magnitude)) return 1;
  return std::ldexp(1.0, -std::max(kLeastExponent, std::ilogb(magnitude) + 1));
}

uint64_t totalOf(const Histogram& histogram) {
  return std::accumulate(histogram.counts.begin(), histogram.counts.end(), uint64_t{0});
}

// Narrows down where the sample of one rank lies.
struct Search {
  uint64_t rank = 0;
  uint64_t first = 0;

  void narrow(const Histogram& histogram, int shift) {
    uint64_t bin = 0;
    while (bin + 1 < histogram.counts.size() && rank >= histogram.counts[bin]) {
      rank -= histogram.counts[bin++];
    }
    first += bin << shift;
  }

  // For a key whose lowest `unknown` bits hold no digit of a sample.
  [[nodiscard]] double sample(int unknown) const {
    constexpr uint64_t kTop = uint64_t{1} << 63;
    return std::bit_cast<double>((first >= kTop ? first ^ kTop : ~first) >> unknown << unknown);
  }
};

// The last bin of the lower class, where the variance between the two is greatest.
size_t otsuBin(const Histogram& histogram) {
  const std::vector<uint64_t>& counts = histogram.counts;
  const auto total = static_cast<long double>(totalOf(histogram));
  long double moment = 0;
  for (size_t bin = 0; bin < counts.size(); ++bin) moment += bin * 1.0L * counts[bin];
  size_t best = 0;
  long double bestVariance = 0;
  long double below = 0;
  long double momentBelow = 0;
  for (size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    below += counts[bin];
    momentBelow += bin * 1.0L * counts[bin];
    const long double gap = momentBelow / below - (moment - momentBelow) / (total - below);
    const long double variance = below * (total - below) * gap * gap;
    if (variance > bestVariance) std::tie(best, bestVariance) = std::pair(bin, variance);
  }
  return best;
}

// A CT is padded with a value far below that of air, which would pass for the darker class. Bin i
// holds the values from `least` + i * `step`.
void dropCtPadding(Histogram& histogram, double least, double step) {
  if (least >= CtBands::kPadding) return;
  std::vector<uint64_t>& counts = histogram.counts;
  const auto binOf = [&](double value) {
    const double bin = std::min((value - least) / step, static_cast<double>(counts.size()));
    return counts.begin() + static_cast<std::ptrdiff_t>(bin);
  };
  const auto total = static_cast<double>(totalOf(histogram));
  const CtBands bands([&](double low, double high) {
    return static_cast<double>(std::accumulate(binOf(low), binOf(high), uint64_t{0})) / total;
  });
  if (bands.hasPeaks()) std::fill(counts.begin(), binOf(CtBands::kBelowAir), 0);
}

}  // namespace

PercentilePlace::PercentilePlace(double percent, uint64_t count) {
  const double position = percent / 100 * static_cast<double>(std::max<uint64_t>(count, 1) - 1);
  ranks = {static_cast<uint64_t>(position), static_cast<uint64_t>(std::ceil(position))};
  fraction = position - std::floor(position);
}

double PercentilePlace::between(double low, double high) const {
  return fraction < 0.5 ? low + (high - low) * fraction : high - (high - low) * (1 - fraction);
}

double Statistics::find(Statistic statistic, double percent) {
  const auto ifAny = [&](long double value) {
    return extremes().foundFinite() ? static_cast<double>(value) : kUnset;
  };
  if (statistic > Statistic::Max) graph_.retain(array_);
  switch (statistic) {
    case Statistic::Min: return ifAny(extremes().least);
    case Statistic::Max: return ifAny(extremes().greatest);
    case Statistic::Mean: return mean();
    case Statistic::Deviation: return deviation();
    case Statistic::Percentile: return percentile(percent);
    case Statistic::Otsu: break;
  }
  return extremes().foundFinite() ? otsu() : kUnset;
}

const Extremes& Statistics::extremes() {
  if (!extremes_) extremes_ = findExtremes(graph_, array_);
  return *extremes_;
}

double Statistics::mean() {
  if (!mean_) {
    const double scale = scaleFor(std::max(-extremes().least, extremes().greatest));
    mean_ = static_cast<double>(findMeanTerm(graph_, array_, {.scale = scale}) / scale);
  }
  return *mean_;
}

double Statistics::deviation() {
  const double centre = mean();
  const double scale = scaleFor(std::max(centre - extremes().least, extremes().greatest - centre));
  const long double variance = findMeanTerm(graph_, array_, {scale, centre * scale, true});
  return static_cast<double>(std::sqrt(variance) / scale);
}

// Small integers take one pass. Others are found a digit at a time.
double Statistics::percentile(double percent) {
  const SampleType type = array_->header().type;
  const bool isSmall = sizeOf(type) <= 2;
  const double lowest = lowestValue(type);
  const double values = highestValue(type) + 1 - lowest;
  int shift = isSmall ? 0 : 64 - kDigitBits;
  Histogram histogram =
      isSmall ? findHistogram(graph_, array_, lowest, lowest + values, std::llround(values))
              : countKeys(graph_, array_, 0, shift, 1 << kDigitBits);
  const uint64_t total = totalOf(histogram);
  if (total == 0) return kUnset;
  const PercentilePlace place(percent, total);
  Search low{place.ranks[0]};
  Search high{place.ranks[1]};
  low.narrow(histogram, shift);
  high.narrow(histogram, shift);

  // The low bits of a double that are 0 in every sample.
  const int spare = sizeOf(type) == 8 ? 0 : (isFloating(type) ? 29 : 21);
  while (shift > spare) {
    const int bits = std::min(kDigitBits, shift);
    shift -= bits;
    const bool areTogether = low.first == high.first;
    histogram = countKeys(graph_, array_, low.first, shift, 1 << bits);
    low.narrow(histogram, shift);
    high.narrow(areTogether ? histogram : countKeys(graph_, array_, high.first, shift, 1 << bits),
                shift);
  }
  const double a = isSmall ? lowest + static_cast<double>(low.first) : low.sample(shift);
  const double b = isSmall ? lowest + static_cast<double>(high.first) : high.sample(shift);
  return place.between(a, b);
}

// As scikit-image finds it: a bin for each whole value, or else the centre of one of 256.
double Statistics::otsu() {
  const auto least = static_cast<double>(extremes().least);
  const double width = static_cast<double>(extremes().greatest) - least;
  const bool isWhole = !isFloating(array_->header().type) && width < kMostWholeValues;
  Histogram histogram =
      isWhole ? findHistogram(graph_, array_, least, least + width + 1, std::llround(width) + 1)
              : findHistogram(graph_, array_, least, least + width, kOtsuBins);
  if (width > 0) dropCtPadding(histogram, least, isWhole ? 1 : width / kOtsuBins);
  const auto bin = static_cast<double>(otsuBin(histogram));
  return least + (isWhole ? bin : (bin + 0.5) * width / kOtsuBins);
}

}  // namespace gput::ops
