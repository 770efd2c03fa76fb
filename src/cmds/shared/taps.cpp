#include "cmds/shared/taps.h"

#include <cmath>
#include <numeric>

#include "core/error.h"

namespace gput::cmds {
namespace {

using Shape = Curve::Shape;

constexpr int64_t kMaxTaps = int64_t{1} << 20;
constexpr int64_t kMaxWeights = int64_t{1} << 26;

void checkTableSize(double taps, int64_t rows) {
  if (taps > kMaxTaps || taps * static_cast<double>(rows) > kMaxWeights) {
    throw Error("the kernel is too wide: an axis may have 2^20 taps, and 2^26 weights in all");
  }
}

// Drops the taps at either end that are 0 for every output.
void trim(Taps& taps) {
  const auto rows = static_cast<int64_t>(taps.first.size());
  const auto isZero = [&](auto start) {
    return std::all_of(start, start + rows, [](double weight) { return weight == 0; });
  };
  int64_t leading = 0;
  while (taps.count > 1 && isZero(taps.weights.begin() + (taps.count - 1) * rows)) --taps.count;
  while (leading + 1 < taps.count && isZero(taps.weights.begin() + leading * rows)) ++leading;
  taps.weights = {taps.weights.begin() + leading * rows, taps.weights.begin() + taps.count * rows};
  taps.count -= leading;
  for (int64_t& first : taps.first) first += leading;
}

}  // namespace

Sampling Sampling::whole(int64_t size, int64_t made, bool cells) {
  const double margin = cells ? 0.5 : 0;
  return {size, made, cells, -margin, static_cast<double>(size - 1) + margin};
}

double Sampling::position(int64_t j) const {
  if (!cells && made == 1) return (low + high) / 2;
  return (high - low) * (static_cast<double>(j) + (cells ? 0.5 : 0)) /
             static_cast<double>(cells ? made : made - 1) +
         low;
}

double Sampling::ratio() const {
  const int64_t intervals = std::max<int64_t>(1, cells ? made : made - 1);
  return high == low ? 1 : 1 / ((high - low) / static_cast<double>(intervals));
}

Taps sampleCurve(const Curve& curve, double scale, const Sampling& sampling, bool normalises) {
  const bool isUniform = sampling.made == sampling.size && sampling.ratio() == 1;
  const int64_t rows = isUniform ? 1 : sampling.made;
  const double shrink = std::min(sampling.ratio(), 1.0);
  const double support = curve.support() * scale + (curve.shape == Shape::Box ? 0.5 : 0);
  const double reach = curve.shape == Shape::Cheap ? 1 : std::max(1.0, std::ceil(support / shrink));
  checkTableSize(2 * reach, rows);
  const auto half = static_cast<int64_t>(reach);

  Taps taps{sampling.size,
            sampling.made,
            2 * half,
            isUniform,
            std::vector<int64_t>(rows),
            std::vector<double>(2 * half * rows)};
  std::vector<double> row(taps.count);
  for (int64_t j = 0; j < rows; ++j) {
    const double position = sampling.position(j);
    if (curve.shape == Shape::Cheap) {
      taps.first[j] = std::llround(std::ceil(position - 0.5));
      taps.weights[j] = 1;
      continue;
    }
    taps.first[j] = std::llround(std::floor(position)) - half + 1;
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      row[tap] = curve.valueAt(scale / shrink, position - static_cast<double>(taps.first[j] + tap));
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    const double factor = normalises && sum != 0 ? 1 / sum : 1;
    for (int64_t tap = 0; tap < taps.count; ++tap) taps.weights[tap * rows + j] = row[tap] * factor;
  }
  trim(taps);
  taps.start = sampling.position(0);
  taps.step = 1 / sampling.ratio();
  return taps;
}

Taps convolutionTaps(int64_t size, const std::vector<double>& weights) {
  const int64_t count = std::ssize(weights);
  return {size, size, count, true, {-count / 2}, {weights.rbegin(), weights.rend()}};
}

Taps withoutOutside(const Taps& taps) {
  if (taps.isIdentity()) return taps;
  checkTableSize(static_cast<double>(taps.count), taps.made);
  Taps kept{taps.size,
            taps.made,
            taps.count,
            false,
            std::vector<int64_t>(taps.made),
            std::vector<double>(taps.count * taps.made)};
  for (int64_t j = 0; j < taps.made; ++j) {
    const int64_t first = kept.first[j] = taps.reach(j).begin;
    const Range inside = Range{-first, taps.size - first}.within({0, taps.count});
    double sum = 0;
    double insideSum = 0;
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      sum += taps.weight(j, tap);
      if (inside.contains({tap, tap + 1})) insideSum += taps.weight(j, tap);
    }
    const double factor = sum != 0 && insideSum != 0 ? sum / insideSum : 1;
    for (int64_t tap = inside.begin; tap < inside.end; ++tap) {
      kept.weights[tap * taps.made + j] = taps.weight(j, tap) * factor;
    }
  }
  return kept;
}

}  // namespace gput::cmds
