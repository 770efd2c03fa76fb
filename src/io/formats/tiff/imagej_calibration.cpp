// ImageJ's calibration of the values: a function by its number, cf, with coefficients c0 to c4.

#include <algorithm>
#include <cmath>

#include "io/formats/tiff/imagej.h"
#include "io/messages.h"

namespace gput::io {
namespace {

enum CalibrationFunction {
  kStraightLine = 0,
  kQuadratic = 1,
  kCubic = 2,
  kQuartic = 3,
  kExponential = 4,
  kPower = 5,
  kRodbard = 7,
  kExponentialWithOffset = 11,
  kGaussian = 12,
  kExponentialRecovery = 13,
  kNoFunction = 20,
  kOpticalDensity = 21,
};

using Coefficients = std::array<double, 5>;

double calibratedValue(int64_t function, const Coefficients& coefficients, double x) {
  const auto [a, b, c, d, e] = coefficients;
  switch (function) {
    case kStraightLine: return a + b * x;
    case kQuadratic: return a + x * (b + x * c);
    case kCubic: return a + x * (b + x * (c + x * d));
    case kQuartic: return a + x * (b + x * (c + x * (d + x * e)));
    case kExponential: return a * std::exp(b * x);
    case kPower: return a * std::pow(x, b);
    case kRodbard: return d + (a - d) / (1 + std::pow(x / c, b));
    case kExponentialWithOffset: return a * std::exp(-b * x) + c;
    case kGaussian: return a + (b - a) * std::exp(-(x - c) * (x - c) / (2 * d * d));
    case kExponentialRecovery: return a * (1 - std::exp(-b * x)) + c;
    case kOpticalDensity: return std::log10(255 / (255 - std::min(x, 254.5)));
    default: break;
  }
  static const std::map<int64_t, std::string> names{
      {6, "Log"}, {8, "Gamma Variate"}, {9, "y = a+b*ln(x-c)"}, {10, "Rodbard (NIH Image)"}};
  throw Error(
      "gput cannot apply ImageJ's calibration function {}; in ImageJ, choose Image > Type > "
      "32-bit, "
      "which applies it, and save again",
      names.contains(function) ? excerpt(names.at(function)) : std::to_string(function));
}

}  // namespace

void readCalibration(const ImageJProperties& properties, Stack& stack) {
  const PixelFormat& format = stack.pages[0].format;
  if (properties.text("vunit") != "Gray Value") stack.valueUnit = properties.decoded("vunit");
  if (properties.text("cf").empty()) return;
  const int64_t function = toInteger(properties.text("cf")).value_or(-1);
  // ImageJ calibrates neither floats nor colours, and optical density only of 8 bits.
  if (function == kNoFunction || format.bits > 16 || format.sampleFormat == SAMPLEFORMAT_IEEEFP ||
      format.samples > 1 || (function == kOpticalDensity && format.bits != 8)) {
    return;
  }
  Coefficients coefficients{};
  for (size_t i = 0; i < coefficients.size(); ++i) {
    coefficients[i] = properties.number(fmt::format("c{}", i), i == 1 ? 1 : 0);
    if (!std::isfinite(coefficients[i])) throw Error("{} has no number for c{}", kImageJSource, i);
  }
  // ImageJ has no signed samples: it adds 32768 to shorts, and their calibration takes it off.
  const Widening stored = format.widening();
  const double shift = stored.type == SampleType::Short ? 32768 : 0;
  const bool clips = properties.text("zeroclip") == "true";
  const auto valueOf = [&](double x) {
    const double value = calibratedValue(function, coefficients, x + shift);
    return clips ? std::max(value, 0.0) : value;
  };
  const double intercept = valueOf(0);
  const double slope = coefficients[1];
  stack.reversesValues = valueOf(200) < valueOf(1);
  if (function != kStraightLine || clips) {
    stack.calibrated = chained(stored, fromFunction(stored.type, valueOf));
  } else if (slope == 1 && intercept == -32768 && format.bits == 16 && shift == 0) {
    stack.calibrated = fromShiftedShorts();
  } else if (slope != 1 || intercept != 0) {
    stack.calibrated = chained(stored, fromScaled(stored.type, slope, intercept));
  }
}

}  // namespace gput::io
