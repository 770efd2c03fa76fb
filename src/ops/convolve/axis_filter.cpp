#include "ops/convolve/axis_filter.h"

#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/host_memory.h"

namespace gput::ops {
namespace {

constexpr int64_t kMaxTaps = int64_t{1} << 20;

// A table with more weights is not searched for taps that are always 0.
constexpr int64_t kMostWeightsSurveyed = int64_t{1} << 26;

// The search stops after this many outputs, once every tap has been used.
constexpr int64_t kMostRowsSurveyed = 16384;

// Weights are often typed with few digits.
constexpr double kNegligibleGain = 2e-3;

// Zeroes the weights outside the axis. With `renormalises`, scales the others to keep their sum.
void dropOutsideTaps(std::span<double> row, Range inside, bool renormalises) {
  const auto sumOver = [&](Range taps) {
    return taps.empty() ? 0
                        : std::accumulate(&row[taps.begin], &row[taps.begin] + taps.size(), 0.0);
  };
  const double sum = sumOver({0, std::ssize(row)});
  const double insideSum = sumOver(inside);
  const double factor = renormalises && sum != 0 && insideSum != 0 ? sum / insideSum : 1;
  for (int64_t tap = 0; tap < std::ssize(row); ++tap) {
    row[tap] = inside.contains({tap, tap + 1}) ? row[tap] * factor : 0;
  }
}

}  // namespace

Sampling Sampling::whole(int64_t size, int64_t outputSize, bool cells) {
  const double margin = cells ? 0.5 : 0;
  return {size, outputSize, cells, -margin, static_cast<double>(size - 1) + margin};
}

double Sampling::position(int64_t j) const {
  if (!cells && outputSize == 1) return (low + high) / 2;
  return (high - low) * (static_cast<double>(j) + (cells ? 0.5 : 0)) /
             static_cast<double>(cells ? outputSize : outputSize - 1) +
         low;
}

int64_t Sampling::nearest(int64_t j) const {
  return static_cast<int64_t>(std::ceil(position(j) - 0.5 - slack));
}

double Sampling::ratio() const {
  const int64_t intervals = std::max<int64_t>(1, cells ? outputSize : outputSize - 1);
  return high == low ? 1 : 1 / ((high - low) / static_cast<double>(intervals));
}

AxisFilter::AxisFilter(int64_t size, const std::vector<double>& weights)
    : sampling_(Sampling::whole(size, size, true)),
      weights_(weights.rbegin(), weights.rend()),
      rowLength_(std::ssize(weights)) {
  survey();
  used_ = {0, rowLength_};
}

AxisFilter::AxisFilter(const Curve& curve, double scale, const Sampling& sampling, bool normalises)
    : sampling_(sampling),
      isUniform_(sampling.outputSize == sampling.size && sampling.ratio() == 1 &&
                 std::abs(sampling.position(0)) < 1e-9),
      hasArea_(curve.hasArea()),
      normalises_(normalises && hasArea_) {
  if (curve.picksNearest()) {
    weights_ = {1};
  } else {
    const double length = 2 * std::max(1.0, std::ceil(curve.support(scale) / shrink()));
    if (length > kMaxTaps) throw Error("the kernel is too wide: an axis may have 2^20 taps");
    curve_ = curve;
    width_ = scale;
    rowLength_ = static_cast<int64_t>(length);
  }
  survey();
}

Taps AxisFilter::taps(Range outputRange, Range given, Boundary boundary) const {
  const bool sharesWeights = isUniform(boundary);
  const int64_t rows = sharesWeights ? 1 : outputRange.size();
  // For a long signal, small pages would take longer to fault in than to fill.
  Taps taps{given.size(),
            outputRange.size(),
            tapCount(),
            sharesWeights,
            std::pmr::vector<int64_t>(rows, hostMemory()),
            std::pmr::vector<double>(tapCount() * rows, hostMemory())};
  std::vector<double> row;
  double phase = kUnset;
  for (int64_t j = 0; j < rows; ++j) {
    weighUnlessKnown(isUniform_ ? 0 : outputRange.begin + j, row, phase);
    const std::span used(&taps.weights[j * taps.count], taps.count);
    std::copy_n(&row[used_.begin], used.size(), used.begin());
    const int64_t first = firstOf(outputRange.begin + j) + used_.begin;
    if (boundary == Boundary::Weight) {
      dropOutsideTaps(used, (Range{0, sampling_.size} - first).within({0, tapCount()}), hasArea_);
    }
    taps.first[j] = first - given.begin;
  }
  return taps;
}

Taps AxisFilter::nearestTaps(Range outputRange, Range given) const {
  const int64_t rows = isUniform_ ? 1 : outputRange.size();
  Taps taps{
      given.size(), outputRange.size(), 1, isUniform_, {}, std::pmr::vector<double>(rows, 1.0)};
  for (int64_t j = outputRange.begin; j < outputRange.begin + rows; ++j) {
    const Range read = reach({j, j + 1});
    taps.first.push_back(std::clamp(sampling_.nearest(j), read.begin, read.end - 1) - given.begin);
  }
  return taps;
}

Range AxisFilter::reach(Range outputRange) const {
  return {firstOf(outputRange.begin) + used_.begin, firstOf(outputRange.end - 1) + used_.end};
}

double AxisFilter::gain() const {
  std::vector<double> row;
  weigh(0, row);
  return std::accumulate(row.begin(), row.end(), 0.0);
}

bool AxisFilter::isDerivative() const {
  double magnitude = 0;
  for (const double weight : weights_) magnitude += std::abs(weight);
  return curve_ ? !hasArea_ : std::abs(gain()) <= kNegligibleGain * magnitude;
}

bool AxisFilter::averages() const {
  return std::abs(gain() - 1) < kNegligibleGain && (curve_ ? hasArea_ : !hasNegativeWeights_);
}

int64_t AxisFilter::firstOf(int64_t j) const {
  const int64_t weighed = isUniform_ ? 0 : j;
  const int64_t centre = curve_ ? static_cast<int64_t>(std::floor(sampling_.position(weighed))) + 1
                                : sampling_.nearest(weighed);
  return centre - rowLength_ / 2 + (isUniform_ ? j : 0);
}

void AxisFilter::weigh(int64_t j, std::vector<double>& row) const {
  if (!curve_) {
    row = weights_;
    return;
  }
  row.resize(rowLength_);
  const double position = sampling_.position(j);
  const int64_t first = firstOf(j);
  for (int64_t tap = 0; tap < rowLength_; ++tap) {
    row[tap] = position - static_cast<double>(first + tap);
  }
  curve_->weigh(row, width_, shrink());
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  const double factor = normalises_ && sum != 0 ? 1 / sum : 1;
  for (double& weight : row) weight *= factor;
}

// Away from the start of the axis distances to the taps are exact, so equal phases weigh alike.
void AxisFilter::weighUnlessKnown(int64_t j, std::vector<double>& row, double& phase) const {
  const double position = sampling_.position(j);
  const bool isExact = isUniform_ || position > static_cast<double>(rowLength_);
  const double now = isExact ? position - std::floor(position) : kUnset;
  if (std::exchange(phase, now) != now) weigh(j, row);
}

// Finds which taps are ever used, and what they do.
void AxisFilter::survey() {
  const int64_t rows = isUniform_ ? 1 : sampling_.outputSize;
  if (rows > kMostWeightsSurveyed / rowLength_) {
    used_ = {0, rowLength_};
    blends_ = hasNegativeWeights_ = curve_.has_value();
    radius_ = static_cast<double>(rowLength_) / 2;
    return;
  }
  used_ = {rowLength_, 0};
  std::vector<double> row;
  double phase = kUnset;
  for (int64_t j = 0; j < rows; ++j) {
    weighUnlessKnown(j, row, phase);
    blends_ |= std::ranges::count(row, 1.0) != 1 || std::ranges::count(row, 0.0) != rowLength_ - 1;
    hasNegativeWeights_ |= std::ranges::min(row) < 0;
    if (j >= kMostRowsSurveyed && blends_ && used_.size() == rowLength_) {
      radius_ = static_cast<double>(rowLength_) / 2;
      return;
    }
    const double start = static_cast<double>(firstOf(j)) - sampling_.position(j);
    for (int64_t tap = 0; tap < rowLength_; ++tap) {
      if (row[tap] == 0) continue;
      used_ = used_.hull({tap, tap + 1});
      radius_ = std::max(radius_, std::abs(start + static_cast<double>(tap)));
    }
  }
  if (used_.empty()) used_ = {0, 1};
}

}  // namespace gput::ops
