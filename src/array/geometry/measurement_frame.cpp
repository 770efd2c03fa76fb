#include "array/geometry/measurement_frame.h"

#include "array/keys/keys.h"
#include "array/values/value_kind.h"

namespace gput {
namespace {

bool holdsDirections(const Header& header) {
  const ValueKind kind = valueKindOf(header);
  return valueOfKey(header, "modality") == "DWMRI" || kind == ValueKind::Vector ||
         kind == ValueKind::Tensor;
}

}  // namespace

AffineMap measurementFrameOf(const Header& header) {
  AffineMap frame;
  for (size_t i = 0; i < std::min<size_t>(3, header.measurementFrame.size()); ++i) {
    const Vector3 column = firstThree(header.measurementFrame[i]);
    if (std::isfinite(length(column))) frame.columns[i] = column;
  }
  return frame;
}

void setMeasurementFrame(Header& header, const AffineMap& frame) {
  header.measurementFrame.clear();
  for (size_t i = 0; i < header.spaceDimension; ++i) {
    std::vector<double>& column = header.measurementFrame.emplace_back(header.spaceDimension);
    column[i] = 1;
    if (i < 3) setFirstThree(column, frame.columns[i]);
  }
}

AffineMap componentsToLps(const Header& header) {
  const Geometry grid(header);
  return grid.isOriented() ? grid.fromSpace * measurementFrameOf(header) : AffineMap{};
}

AffineMap voxelFrameOf(const Geometry& grid) {
  if (!grid.isOriented() || !grid.toLps.isInvertible()) return {};
  AffineMap frame = grid.toLps;
  for (Vector3& column : frame.columns) column = unit(column);
  return frame.withoutStretch();
}

void turnMeasurementFrame(const Header& input, const AffineMap& toOutput, Header& output) {
  if (output.spaceDimension == input.spaceDimension && toOutput.columns == AffineMap{}.columns) {
    return;
  }
  output.measurementFrame.clear();
  if (input.measurementFrame.empty() && !holdsDirections(input)) return;
  setMeasurementFrame(output, toOutput.withoutStretch() * measurementFrameOf(input));
}

}  // namespace gput
