#include "cmds/shared/taps.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/error.h"
#include "core/text.h"

namespace gput::cmds {
namespace {

using Shape = Curve::Shape;

constexpr int64_t kMaxTaps = int64_t{1} << 20;
constexpr int64_t kMaxWeights = int64_t{1} << 26;

// In units of the scale.
double supportOf(const Curve& curve) {
  switch (curve.shape) {
    case Shape::Box:
    case Shape::Cheap: return 0.5;
    case Shape::Tent: return 1;
    case Shape::Cubic: return 2;
    default: return curve.first;
  }
}

double mitchellNetravali(double x, double b, double c) {
  if (x >= 2) return 0;
  if (x >= 1) return (((-b / 6 - c) * x + b + 5 * c) * x - 2 * b - 8 * c) * x + 4 * b / 3 + 4 * c;
  return ((2 - 3 * b / 2 - c) * x - 3 + 2 * b + c) * x * x + 1 - b / 3;
}

double windowedSinc(const Curve& curve, double x) {
  if (x >= curve.first) return 0;
  const double angle = std::numbers::pi * x;
  const double turn = angle / curve.first;
  const double window = curve.shape == Shape::Hann
                            ? 0.5 + 0.5 * std::cos(turn)
                            : 0.42 + 0.5 * std::cos(turn) + 0.08 * std::cos(2 * turn);
  return x == 0 ? 1 : window * std::sin(angle) / angle;
}

double valueAt(const Curve& curve, double scale, double distance) {
  const double x = std::abs(distance) / scale;
  switch (curve.shape) {
    case Shape::Box: return (x < 0.5 ? 1 : (x == 0.5 ? 0.5 : 0)) / scale;
    case Shape::Tent: return std::max(0.0, 1 - x) / scale;
    case Shape::Cubic: return mitchellNetravali(x, curve.first, curve.second) / scale;
    case Shape::Gauss:
      if (std::abs(distance) >= scale * curve.first) return 0;
      return std::exp(-x * x / 2) / (scale * std::sqrt(2 * std::numbers::pi));
    default: return windowedSinc(curve, x) / scale;
  }
}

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

const Words& Curve::names() {
  static const Words names{"box", "tent", "gauss", "cubic", "cheap", "hann", "black"};
  return names;
}

std::pair<std::string, Words> splitKernel(const std::string& text) {
  const size_t colon = text.find(':');
  return {lowercase(text.substr(0, colon)),
          colon == std::string::npos ? Words{} : split(text.substr(colon + 1), ',')};
}

Curve parseCurve(const std::string& name, const Words& parameters) {
  Curve curve{static_cast<Shape>(parseChoice("kernel", name, Curve::names()))};
  const size_t given = parameters.size();
  const auto expect = [&](size_t least, size_t most, std::string_view form) {
    if (given < least || given > most) throw UsageError("write {} as {}{}", name, name, form);
  };
  switch (curve.shape) {
    case Shape::Cheap: expect(0, 0, ""); return curve;
    case Shape::Box:
    case Shape::Tent:
      expect(0, 1, ":WIDTH");
      if (given == 1) curve.scale = parseLength(parameters[0]);
      break;
    case Shape::Gauss:
      expect(1, 2, ":SIGMA or gauss:SIGMA,CUT");
      curve.scale = parseLength(parameters[0]);
      curve.first = given == 2 ? parsePositive(parameters[1]) : 3;
      break;
    case Shape::Cubic:
      expect(2, 3, ":B,C");
      if (given == 3) curve.scale = parseLength(parameters[0]);
      curve.first = parseFinite(parameters[given - 2]);
      curve.second = parseFinite(parameters[given - 1]);
      break;
    default: expect(1, 1, ":RADIUS"); curve.first = parsePositive(parameters[0]);
  }
  if (curve.scale.amount == 0) {
    throw UsageError("a width or sigma must be greater than 0; = leaves an axis alone");
  }
  return curve;
}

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
  const double support = supportOf(curve) * scale + (curve.shape == Shape::Box ? 0.5 : 0);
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
      row[tap] =
          valueAt(curve, scale / shrink, position - static_cast<double>(taps.first[j] + tap));
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    const double factor = normalises && sum != 0 ? 1 / sum : 1;
    for (int64_t tap = 0; tap < taps.count; ++tap) taps.weights[tap * rows + j] = row[tap] * factor;
  }
  trim(taps);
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
