#include "cmds/parsing/kernel_text.h"

#include "core/error.h"

namespace gput::cmds {

using ops::Curve;

const Words& curveNames() {
  static const Words names{"box", "tent", "gauss", "cubic", "cheap", "hann", "black", "nearest"};
  return names;
}

std::pair<std::string, Words> splitKernel(const std::string& text) {
  const size_t colon = text.find(':');
  return {lowercase(text.substr(0, colon)),
          colon == std::string::npos ? Words{} : split(text.substr(colon + 1), ',')};
}

Curve parseCurve(const std::string& name, const Words& parameters) {
  Curve curve{static_cast<Curve::Shape>(
      parseChoice("kernel", name == "nearest" ? "cheap" : name, curveNames()))};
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
