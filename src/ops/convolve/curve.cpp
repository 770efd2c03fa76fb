#include "ops/convolve/curve.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gput::ops {
namespace {

double mitchellNetravali(double x, double b, double c) {
  if (x >= 2) return 0;
  if (x >= 1) return (((-b / 6 - c) * x + b + 5 * c) * x - 2 * b - 8 * c) * x + 4 * b / 3 + 4 * c;
  return ((2 - 3 * b / 2 - c) * x - 3 + 2 * b + c) * x * x + 1 - b / 3;
}

double windowedSinc(const Curve& curve, double x) {
  if (x >= curve.first) return 0;
  const double angle = std::numbers::pi * x;
  const double turn = angle / curve.first;
  const double window = curve.shape == Curve::Shape::Hann
                            ? 0.5 + 0.5 * std::cos(turn)
                            : 0.42 + 0.5 * std::cos(turn) + 0.08 * std::cos(2 * turn);
  return x == 0 ? 1 : window * std::sin(angle) / angle;
}

}  // namespace

double Curve::support() const {
  switch (shape) {
    case Shape::Box:
    case Shape::Cheap: return 0.5;
    case Shape::Tent: return 1;
    case Shape::Cubic: return 2;
    default: return first;
  }
}

double Curve::valueAt(double width, double distance) const {
  const double x = std::abs(distance) / width;
  switch (shape) {
    case Shape::Box: return (x < 0.5 ? 1 : (x == 0.5 ? 0.5 : 0)) / width;
    case Shape::Tent: return std::max(0.0, 1 - x) / width;
    case Shape::Cubic: return mitchellNetravali(x, first, second) / width;
    case Shape::Gauss:
      if (std::abs(distance) >= width * first) return 0;
      return std::exp(-x * x / 2) / (width * std::sqrt(2 * std::numbers::pi));
    default: return windowedSinc(*this, x) / width;
  }
}

}  // namespace gput::ops
