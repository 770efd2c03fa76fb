#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "array/sample_type.h"

namespace gput {

// As in NRRD, a number that a header does not give is NaN.
inline constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();

inline constexpr size_t kMaxAxes = 16;
inline constexpr int64_t kMaxSamples = int64_t{1} << 44;

enum class Centering { Unknown, Node, Cell };

// Unset text and vectors are empty. Names of kinds and spaces are in Teem's own spelling.
struct Axis {
  int64_t size = 1;
  double spacing = kUnset;
  double thickness = kUnset;
  double min = kUnset;
  double max = kUnset;
  std::vector<double> direction;
  Centering centering = Centering::Unknown;
  std::string kind;
  std::string label;
  std::string unit;

  // The distance between samples, from the direction, the spacing or the extent. May be unset.
  [[nodiscard]] double worldStep() const;

  // For an axis without a direction: whether its coordinate falls.
  [[nodiscard]] bool isReversed() const { return spacing < 0 || max < min; }

  // Forgets a kind, such as RGB-color, that gives each position a meaning.
  void forgetFixedKind();

  // Does that too, if the size changes.
  void resize(int64_t newSize);
};

// What an array is, apart from its samples and from how a file stores them. Fastest axis first.
struct Header {
  SampleType type = SampleType::UChar;
  std::vector<Axis> axes;
  std::string space;
  size_t spaceDimension = 0;  // also set when `space` is
  std::vector<double> origin;
  std::vector<std::string> spaceUnits;
  std::vector<std::vector<double>> measurementFrame;
  std::string content;
  std::string sampleUnits;
  double oldMin = kUnset;
  double oldMax = kUnset;
  std::vector<std::string> comments;
  std::vector<std::pair<std::string, std::string>> keyValues;

  [[nodiscard]] int64_t sampleCount() const { return stride(axes.size()); }
  [[nodiscard]] int64_t byteCount() const { return sampleCount() * sizeOf(type); }

  // The number of samples from one position on `axis` to the next.
  [[nodiscard]] int64_t stride(size_t axis) const;

  // "256x256x94".
  [[nodiscard]] std::string shapeText() const;

  // Throws Error when the sizes multiply to more than kMaxSamples.
  void checkSampleCount() const;

  // Throws Error when there is no such axis.
  [[nodiscard]] const Axis& axisAt(size_t axis) const;

  // "???" when there is none, or too much to repeat.
  [[nodiscard]] std::string contentAsOperand() const;

  // Makes `content` "operation(CONTENT,arguments)", as unu does.
  void recordOperation(std::string_view operation, std::string_view arguments = {});

  // Moves the origin by `samples` along an axis, where both it and the direction are known.
  void shiftOrigin(size_t axis, double samples);

  // An array with no axis left keeps one of size 1.
  void dropAxis(size_t axis);
};

Header makeHeader(SampleType type, const std::vector<int64_t>& sizes);

}  // namespace gput
