#include "figure/overlay/value_scale.h"

#include "base/error.h"
#include "figure/colour/distribution.h"
#include "ops/levels.h"
#include "ops/pointwise/pointwise.h"
#include "ops/reduce/extremes.h"
#include "ops/reduce/sum.h"

namespace gput::figure {
namespace {

using ops::Expression;

constexpr int kOverlayLevels = 512;

// Stated in docs/pictures.md: a sign or a gap round zero counts from this share of the peak on.
constexpr double kNotable = 0.1;
constexpr double kMostAboveWindow = 3;

// The colours from the threshold to the top: for positive values, and for negative ones.
std::array<ColourMap, 2> usualMaps(int64_t number) {
  if (number % 2 == 0) return {evenMap({{1, 0, 0}, {1, 1, 0}}), evenMap({{0, 0.2, 1}, {0, 1, 1}})};
  return {evenMap({{0, 0.6, 0}, {0.7, 1, 0.6}}), evenMap({{0.55, 0, 0.8}, {1, 0.65, 1}})};
}

// Rounds toward zero to three digits, for the label of a tick.
double withFewDigits(double magnitude) {
  const double unit = std::pow(10.0, std::floor(std::log10(magnitude)) - 2);
  return std::min(magnitude, std::floor(magnitude / unit + 1e-4) * unit);
}

// The bottom of the window, if this is a CT in Hounsfield units.
std::optional<double> airOfCt(Graph& graph, Array channel) {
  const Distribution distribution(graph, channel);
  return distribution.water() == 0 ? std::optional(distribution.bulk().low) : std::nullopt;
}

// A map that was thresholded before it was saved is mostly empty, and has no small values.
std::optional<double> earlierThreshold(Graph& graph, Array channel, const Expression& isPresent,
                                       double peak) {
  const auto floats = [&](Expression value) {
    return ops::addPointwise(graph, {channel, std::move(value), {SampleType::Double}});
  };
  const Expression magnitude(OP_ABS, {Expression(channel)});
  const auto least = static_cast<double>(
      ops::findExtremes(graph, floats({OP_CHOOSE, {isPresent, magnitude, kUnset}})).least);
  constexpr double kMostFilled = 0.15;
  if (least < kNotable * peak || ops::findMeanTerm(graph, floats(isPresent), {}) > kMostFilled) {
    return std::nullopt;
  }
  return withFewDigits(least);
}

}  // namespace

ValueScale::ValueScale(Graph& graph, Array channel, const OverlayParams& params,
                       const OverlayParams::Input& input, int64_t number)
    : threshold_(input.threshold),
      map_(number == 0 ? params.map : std::nullopt),
      opacity_(params.opacity),
      number_(number) {
  const auto [least, greatest] = findRange(graph, channel);
  const std::optional<double> air = least < 0 ? airOfCt(graph, channel) : std::nullopt;
  isCt_ = air.has_value();
  if (air) {
    zero_ = std::min(*air, threshold_.value_or(INFINITY));
    if (threshold_) *threshold_ -= zero_;
    peak_ = greatest - zero_;
  } else {
    if (threshold_ && *threshold_ < 0) {
      throw Error(
          "--threshold is a magnitude, which applies to both signs; give {:g}, and for "
          "negative values alone use `calc 'min(x, 0)'` first",
          -*threshold_);
    }
    peak_ = std::max(greatest, -least);
    if (!threshold_ && peak_ > 0) {
      threshold_ = earlierThreshold(graph, channel, isPresent(Expression(channel)), peak_);
    }
    const double notable = threshold_ > 0.0 ? *threshold_ : kNotable * peak_;
    hasNegatives_ = least < 0 && -least >= notable;
    hasPositives_ = greatest >= notable || !hasNegatives_;
  }

  // The peak matters, unless it is a stray or the bladder, which would leave all else dim.
  top_ = peak_;
  if (isLikeAScan()) {
    const double usual = findWindow(graph, channel, {.low = {{zero_, false}}}, false).high - zero_;
    const double most = isCt_ ? usual : kMostAboveWindow * usual;
    top_ = std::min(peak_, most);
  }
  if (input.top) top_ = *input.top - zero_;
  if (top_ <= threshold_.value_or(0)) top_ = threshold_ > 0.0 ? 2 * *threshold_ : 1;
}

// An infinity counts as the greatest magnitude, and as one above the threshold.
ops::ValueRange ValueScale::findRange(Graph& graph, Array channel) {
  const ops::Extremes finite = ops::findExtremes(graph, channel);
  ops::ValueRange range{0, 0};
  if (finite.foundFinite())
    range = {static_cast<double>(finite.least), static_cast<double>(finite.greatest)};
  if (!finite.foundNonFinite) return range;
  const Expression value(channel);
  const Expression sign(OP_SUBTRACT,
                        {{OP_EQUAL, {value, HUGE_VAL}}, {OP_EQUAL, {value, -HUGE_VAL}}});
  const ops::Extremes signs =
      ops::findExtremes(graph, ops::addPointwise(graph, {channel, sign, {SampleType::Float}}));
  hasInfinities_ = signs.least < 0 || signs.greatest > 0;
  double peak = std::max(range.high, -range.low);
  if (peak <= threshold_.value_or(0)) peak = threshold_ > 0.0 ? 2 * *threshold_ : 1;
  return {signs.least < 0 ? -peak : range.low, signs.greatest > 0 ? peak : range.high};
}

Array ValueScale::withoutInfinities(Graph& graph, Array channel) const {
  if (!hasInfinities_) return channel;
  const double most = std::max(peak_, top_);
  const Expression clamped(OP_CLAMP, {zero_ - most, Expression(channel), zero_ + most});
  return ops::addPointwise(graph, {channel, clamped, {channel->header().type}});
}

Expression ValueScale::isPresent(const Expression& value) const {
  Expression exists(OP_EXISTS, {value});
  return isCt_ ? exists : Expression(OP_BOTH, {exists, value});
}

Expression ValueScale::isShown(const Expression& value, double share, double slack) const {
  const double least =
      std::max(threshold_.value_or(0), share * std::min(peak_, top_)) * (1 - slack);
  const Expression above(OP_AT_LEAST, {value, zero_ + least});
  const Expression below(OP_AT_MOST, {value, -least});
  const Expression either = hasPositives_ ? Expression(OP_EITHER, {above, below}) : below;
  return {OP_BOTH, {isPresent(value), hasNegatives_ ? either : above}};
}

Array ValueScale::entriesOf(Graph& graph, Array values, const Expression& isShown) const {
  const auto [low, high] = range();
  const Expression level(Expression(values), ops::makeLevels(low, high, kOverlayLevels));
  const Expression entry(OP_CHOOSE, {isShown, {OP_ADD, {level, 1.0}}, 0.0});
  return ops::addPointwise(graph, {values, entry, {SampleType::UShort, ops::Overflow::Never}});
}

std::vector<Tint> ValueScale::tints() const {
  const auto [low, high] = range();
  std::vector<Tint> tints{{kBlack, 0}};
  for (int level = 0; level < kOverlayLevels; ++level) {
    tints.push_back(tintOf(low + (high - low) * level / (kOverlayLevels - 1)));
  }
  return tints;
}

Colour ValueScale::outlineColour(bool isNegative) const {
  return usualMaps(number_)[isNegative ? 1 : 0].at(isNegative ? 0.6 : 0);
}

std::vector<LegendEntry> ValueScale::contours() const {
  const double least = threshold_.value_or(0);
  std::vector<LegendEntry> entries;
  if (hasPositives_) entries.push_back({"≥ " + numberText(zero_ + least), outlineColour(false)});
  if (hasNegatives_) entries.push_back({"≤ " + numberText(-least), outlineColour(true)});
  return entries;
}

// Where the overlay is clear or fades, the bar shows a grey, as the scan would be.
Canvas ValueScale::drawBar(const KeyStyle& style) const {
  constexpr Colour kBehind{0.4, 0.4, 0.4};
  constexpr int kSteps = 4096;
  const auto [low, high] = range();
  std::vector<Colour> colours;
  for (int step = 0; step <= kSteps; ++step) {
    const double value = low + (high - low) * step / kSteps;
    auto [colour, opacity] = tintOf(value);
    if (opacity_) opacity = 1;
    if (hasNegatives_ && hasPositives_ && std::abs(value) < threshold_) opacity = 0;
    colours.push_back(opacity * colour + (1 - opacity) * kBehind);
  }
  std::vector<double> marks;
  if (threshold_ && hasPositives_) marks.push_back(zero_ + *threshold_);
  if (threshold_ > 0.0 && hasNegatives_) marks.push_back(-*threshold_);
  return drawColourBar(evenMap(colours), range(), style, marks, peak_ > top_ || hasInfinities_);
}

ops::ValueRange ValueScale::range() const {
  const double least = threshold_.value_or(0);
  return {hasNegatives_ ? -top_ : zero_ + least, hasPositives_ ? zero_ + top_ : -least};
}

Tint ValueScale::tintOf(double value) const {
  const double least = threshold_.value_or(0);
  const double magnitude = std::abs(value - zero_);
  const bool hasBothSigns = hasPositives_ && hasNegatives_;
  const bool isNegative = hasNegatives_ && (value < 0 || !hasPositives_);
  const double strength = std::clamp((magnitude - least) / (top_ - least), 0.0, 1.0);
  Tint tint{usualMaps(number_)[isNegative ? 1 : 0].at(strength), opacity_.value_or(1)};
  if (map_) {
    tint.colour =
        map_->at(map_->diverges || hasBothSigns ? 0.5 + (value - zero_) / (2 * top_) : strength);
  }
  if (opacity_ || threshold_) return tint;

  // The small values of a signed map are noise, and a scan must let the other show through.
  const double rise = std::min(1.0, magnitude / (0.4 * top_));
  tint.opacity = hasNegatives_ ? rise * rise : 0.6 * rise;
  return tint;
}

}  // namespace gput::figure
