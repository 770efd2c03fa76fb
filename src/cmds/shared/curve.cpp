#include "cmds/shared/curve.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/text.h"

namespace gput::cmds {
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

const Words& Curve::names() {
  static const Words names{"box", "tent", "gauss", "cubic", "cheap", "hann", "black", "nearest"};
  return names;
}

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

std::pair<std::string, Words> splitKernel(const std::string& text) {
  const size_t colon = text.find(':');
  return {lowercase(text.substr(0, colon)),
          colon == std::string::npos ? Words{} : split(text.substr(colon + 1), ',')};
}

Curve parseCurve(const std::string& name, const Words& parameters) {
  Curve curve{static_cast<Curve::Shape>(
      parseChoice("kernel", name == "nearest" ? "cheap" : name, Curve::names()))};
  const size_t given = parameters.size();
  const auto expect = [&](size_t least, size_t most, std::string_view form) {
    if (given < least || given > most) throw UsageError("write {} as {}{}", name, name, form);
  };
  switch (curve.shape) {
    case Curve::Shape::Cheap: expect(0, 0, ""); return curve;
    case Curve::Shape::Box:
    case Curve::Shape::Tent:
      expect(0, 1, ":WIDTH");
      if (given == 1) curve.scale = parseLength(parameters[0]);
      break;
    case Curve::Shape::Gauss:
      expect(1, 2, ":SIGMA or gauss:SIGMA,CUT");
      curve.scale = parseLength(parameters[0]);
      curve.first = given == 2 ? parsePositive(parameters[1]) : 3;
      break;
    case Curve::Shape::Cubic:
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

}  // namespace gput::cmds
