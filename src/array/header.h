#pragma once

#include <cmath>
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

// The per-axis fields of a NRRD header. Text and vectors that it does not give are empty. Kinds are
// in Teem's spelling, such as "domain" or "RGB-color".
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

  // Returns the voxel spacing, from `direction`, `spacing` or `min` and `max`. NaN if unknown.
  [[nodiscard]] double worldStep() const;

  // For an axis without a direction: true if its coordinate decreases as the index rises.
  [[nodiscard]] bool isReversed() const { return spacing < 0 || max < min; }

  // Clears a kind that requires a fixed size and order, such as "RGB-color".
  void forgetFixedKind();

  // Sets the size, and calls forgetFixedKind() if the size changes.
  void resize(int64_t newSize);
};

// An array's metadata, as NRRD defines it, without the details of storage. Fastest axis first.
struct Header {
  SampleType type = SampleType::UChar;
  std::vector<Axis> axes;
  std::string space;          // such as "left-posterior-superior", or ""
  size_t spaceDimension = 0;  // 0 if there is no world space; it may be set without `space`
  std::vector<double> origin;
  std::vector<std::string> spaceUnits;
  std::vector<std::vector<double>> measurementFrame;
  std::string content;
  std::string sampleUnits;
  double oldMin = kUnset;  // the range of the values before they were quantized
  double oldMax = kUnset;
  std::vector<std::string> comments;
  std::vector<std::pair<std::string, std::string>> keyValues;

  [[nodiscard]] bool hasOrigin() const { return !origin.empty() && !std::isnan(origin[0]); }
  [[nodiscard]] int64_t sampleCount() const { return stride(axes.size()); }
  [[nodiscard]] int64_t byteCount() const { return sampleCount() * sizeOf(type); }

  // The number of samples from one position on `axis` to the next.
  [[nodiscard]] int64_t stride(size_t axis) const;

  // Returns the sizes as text, such as "256x256x94".
  [[nodiscard]] std::string shapeText() const;

  // Throws Error when the sizes multiply to more than kMaxSamples.
  void checkSampleCount() const;

  // Throws Error when there is no such axis.
  [[nodiscard]] const Axis& axisAt(size_t axis) const;

  // Returns `content`, or "???" if that is empty or over 64 KiB.
  [[nodiscard]] std::string contentAsOperand() const;

  // Sets `content` to "operation(CONTENT,arguments)", as unu does.
  void recordOperation(std::string_view operation, std::string_view arguments = {});

  // Moves the origin by this many voxels along an axis, if the origin and direction are known.
  void shiftOrigin(size_t axis, double samples);

  // Removes an axis. Removing the last one leaves a single axis of size 1.
  void dropAxis(size_t axis);
};

Header makeHeader(SampleType type, const std::vector<int64_t>& sizes);

}  // namespace gput
