#include "figure/colour/distribution.h"

#include <numeric>

#include "array/values/ct_bands.h"
#include "ops/convolve/resample.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/extremes.h"
#include "ops/reduce/histogram.h"

namespace gput::figure {
namespace {

constexpr int64_t kMostValues = 1 << 16;
constexpr double kClippedBelow = 0.005;
constexpr double kClippedAbove = 0.002;
constexpr double kLowestAir = -1024;

// Neighbours in a picture agree more than this, and those in mere noise less than that.
constexpr double kLeastCoherenceOfPictures = 0.5;
constexpr double kMostCoherenceOfNoise = 0.05;
constexpr uint64_t kLeastLoneSpots = 8;

Array subsampled(Graph& graph, Array array) {
  const Header& header = array->header();
  if (header.sampleCount() <= kMostValues) return array;
  Header thin = header;
  while (thin.sampleCount() > kMostValues) {
    int64_t& longest = std::ranges::max_element(thin.axes, {}, &Axis::size)->size;
    longest -= ceilDiv(longest, 16);
  }
  ops::ResampleParams params{.curve = ops::Curve("cheap"), .type = header.type};
  for (size_t axis = 0; axis < thin.axes.size(); ++axis) {
    const int64_t size = header.axes[axis].size;
    const int64_t outputSize = thin.axes[axis].size;
    params.axes.push_back(outputSize < size
                              ? std::optional(ops::Sampling::whole(size, outputSize, true))
                              : std::nullopt);
    params.spacings.emplace_back();
  }
  return ops::resample(graph, array, params);
}

double quantile(std::span<const double> sorted, double share) {
  return sorted[std::llround(share * static_cast<double>(sorted.size() - 1))];
}

// A mask or a few labels have no strays, however far apart they are.
bool hasManyLevels(std::span<const double> sorted) {
  auto next = sorted.begin();
  for (int level = 0; level < 8 && next != sorted.end(); ++level) {
    next = std::upper_bound(next, sorted.end(), *next);
  }
  return next != sorted.end();
}

// The value that best parts them in two.
double otsuThreshold(std::span<const double> values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  double below = 0;
  double best = 0;
  double found = values.front();
  for (size_t i = 1; i < values.size(); ++i) {
    below += values[i - 1];
    if (values[i] == values[i - 1]) continue;
    const auto darker = static_cast<double>(i);
    const auto brighter = static_cast<double>(values.size() - i);
    const double gap = (total - below) / brighter - below / darker;
    if (darker * brighter * gap * gap > best) {
      best = darker * brighter * gap * gap;
      found = std::midpoint(values[i - 1], values[i]);
    }
  }
  return found;
}

// The greatest of two neighbours that both exceed `level`, or else `level`.
double greatestOfPairs(Graph& graph, Array array, double level) {
  const Box whole = Box::whole(array->header());
  const size_t axis = whole[0].size() > 1 ? 0 : 1;
  if (whole[axis].size() < 2) return level;
  const auto shifted = [&](int64_t by) {
    Box box = whole;
    box[axis] = Range{0, whole[axis].size() - 1} + by;
    return ops::crop(graph, array, box);
  };
  using ops::Expression;
  const Array first = shifted(0);
  const Expression one(first);
  const Expression other(shifted(1));
  const Expression both(OP_MULTIPLY, {{OP_BELOW, {level, one}}, {OP_BELOW, {level, other}}});
  const Array pairs = ops::addPointwise(
      graph, {first, {OP_CHOOSE, {both, {OP_MAXIMUM, {one, other}}, level}}, {SampleType::Double}});
  return std::max(level, static_cast<double>(ops::findExtremes(graph, pairs).greatest));
}

}  // namespace

Distribution::Distribution(Graph& graph, Array array)
    : inFileOrder_(ops::collect(graph, subsampled(graph, array))) {
  std::erase_if(inFileOrder_, [](double sample) { return !std::isfinite(sample); });
  sorted_ = inFileOrder_;
  std::ranges::sort(sorted_);
  values_ = sorted_;
  if (isEmpty()) return;
  dropOutliers();
  // Padding that was resampled has every value up to that of air.
  if (water() == 0) values_ = between(kLowestAir, INFINITY);
}

ops::ValueRange Distribution::bulk() const {
  if (isEmpty()) return {0, 1};
  // A background that fills most of the array would leave the bright end too low.
  const Values bright = aboveLeast().empty() ? values_ : aboveLeast();
  return {quantile(values_, kClippedBelow), quantile(bright, 1 - kClippedAbove)};
}

bool Distribution::isSparse() const {
  return !isEmpty() && (aboveLeast().size() < values_.size() / 2000 || bulk().low >= bulk().high);
}

// One bell-shaped peak has half of its values in about a quarter of its range.
bool Distribution::isNoise() const {
  if (!hasManyLevels(values_)) return false;
  const auto [low, high] = bulk();
  const double middle = (quantile(values_, 0.5) - low) / (high - low);
  const double half = (quantile(values_, 0.75) - quantile(values_, 0.25)) / (high - low);
  return middle > 0.3 && middle < 0.6 && half > 0.18 && half < 0.32;
}

double Distribution::farAbove() const {
  const auto [low, high] = bulk();
  return high + 1.5 * (high - low);
}

std::optional<double> Distribution::sparseSignal(Graph& graph, Array array) const {
  if (isEmpty() || isSparse() || !noiseWouldShow()) return std::nullopt;
  const double agreement = coherence();
  if (agreement >= kLeastCoherenceOfPictures) return std::nullopt;
  const double far = farAbove();
  const auto greatest = static_cast<double>(ops::findExtremes(graph, array).greatest);
  if (greatest <= far) return std::nullopt;
  if (const double paired = greatestOfPairs(graph, array, far); paired > far) return paired;

  // Lone samples may be hot pixels, so they count only where there is nothing else to see.
  if (agreement >= kMostCoherenceOfNoise) return std::nullopt;
  const std::vector<uint64_t> counts = ops::findHistogram(graph, array, far, greatest, 1).counts;
  return counts[0] < kLeastLoneSpots ? std::nullopt : std::optional(greatest);
}

std::optional<double> Distribution::water() const {
  for (const double level : {0.0, 1024.0}) {
    const CtBands bands(
        [&](double low, double high) { return shareOf(level + low, level + high); });
    if (bands.isOfBody()) return level;
  }
  return std::nullopt;
}

double Distribution::threshold() const {
  if (isEmpty()) return 0;
  const auto [low, high] = bulk();
  const double first = otsuThreshold(between(low, high));
  const Values bright = between(first, high);
  // As the tissue round the vessels of an angiogram does.
  const bool hidesBrighter =
      shareOf(first, high) > 0.15 && high - low > 3 * (quantile(bright, 0.5) - low);
  return hidesBrighter ? otsuThreshold(bright) : first;
}

double Distribution::skinLevel() const {
  if (const std::optional<double> level = water()) return *level - 400;
  const auto [low, high] = bulk();
  return std::min(threshold(), low + 0.2 * (high - low));
}

Distribution::Values Distribution::between(double low, double high) const {
  return {std::ranges::lower_bound(values_, low), std::ranges::upper_bound(values_, high)};
}

double Distribution::shareOf(double low, double high) const {
  return static_cast<double>(between(low, high).size()) / static_cast<double>(values_.size());
}

Distribution::Values Distribution::aboveLeast() const {
  return {std::ranges::upper_bound(values_, values_.front()), values_.end()};
}

// Whether the scatter about the commonest values is over an eighth of the bulk above them.
bool Distribution::noiseWouldShow() const {
  const double median = quantile(values_, 0.5);
  const auto next = std::ranges::upper_bound(values_, median);
  const double above = std::max(quantile(values_, 0.84), next == values_.end() ? median : *next);
  return bulk().high - median < 8 * (above - median);
}

// The correlation of each value with the next, in which the extremes have little say.
double Distribution::coherence() const {
  const double low = quantile(values_, 0.01);
  const double high = quantile(values_, 0.99);
  if (high <= low) return 0;
  double count = 0;
  double sum = 0;
  double squares = 0;
  double squaredSteps = 0;
  double last = kUnset;
  for (const double sample : inFileOrder_) {
    const double share = std::clamp((sample - low) / (high - low), 0.0, 1.0);
    count += 1;
    sum += share;
    squares += share * share;
    if (!std::isnan(last)) squaredSteps += (share - last) * (share - last);
    last = share;
  }
  return 1 - squaredSteps / (2 * (squares - sum * sum / count));
}

void Distribution::dropOutliers() {
  const Values rest(values_.begin(), std::ranges::lower_bound(values_, values_.back()));
  if (hasManyLevels(rest) && values_.back() - rest.back() > 2 * (rest.back() - rest.front())) {
    values_ = rest;
  }
  // Zero is more often a background that belongs to the picture.
  const Values above = aboveLeast();
  if (hasManyLevels(above) &&
      above.front() - values_.front() >
          (values_.front() < 0 ? 0.2 : 2) * (quantile(above, 0.99) - above.front())) {
    values_ = above;
  }
}

Words windowNames() { return {"lung", "soft", "bone", "brain", "angio"}; }

ops::ValueRange namedWindow(std::string_view name) {
  constexpr std::array<std::array<double, 2>, 5> kCentresAndWidths{
      {{-600, 1500}, {40, 400}, {400, 1800}, {40, 80}, {300, 600}}};
  const auto [centre, width] = kCentresAndWidths[parseChoice("window", name, windowNames())];
  return {centre - width / 2, centre + width / 2};
}

ops::ValueRange findWindow(Graph& graph, Array array, const Window& window, bool centresZero) {
  const Header& header = array->header();
  ops::ValueRange range{0, 255};
  const bool isWindowed = header.type == SampleType::UChar && !std::isnan(header.oldMin);
  if (!(window.low && window.high) && !isWindowed) {
    const Distribution distribution(graph, array);
    range = distribution.bulk();
    if (!window.high) range.high = distribution.sparseSignal(graph, array).value_or(range.high);
    if (distribution.isSparse()) range = ops::findRange(graph, array, {.blind8 = false});
  }
  auto [low, high] = ops::findRange(graph, array,
                                    {.low = window.low.value_or(ops::RangeEnd{range.low, false}),
                                     .high = window.high.value_or(ops::RangeEnd{range.high, false}),
                                     .blind8 = false});
  if (centresZero && !(window.low && window.high)) {
    const double reach =
        window.low ? -low : (window.high ? high : std::max(std::abs(low), std::abs(high)));
    if (reach > 0) return {-reach, reach};
  }
  // An end that was given may lie beyond the other, which must not turn the picture negative.
  if (window.low && !window.high && high <= low) high = low + std::max(1.0, std::abs(low));
  if (window.high && !window.low && low >= high) low = high - std::max(1.0, std::abs(high));
  return {low, high};
}

}  // namespace gput::figure
