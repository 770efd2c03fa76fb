#include "ops/render/volume_space.h"

#include <algorithm>

#include "array/geometry/geometry.h"
#include "array/geometry/orientation.h"
#include "base/error.h"

namespace gput::ops {
VolumeSpace::VolumeSpace(const Header& header, const std::vector<size_t>& axes) {
  const Geometry geometry = Geometry(header, axes).withAssumedSpacings();
  directions_ = geometry.toSpace.columns;
  for (size_t i = 0; i < 3; ++i) {
    const Axis& axis = header.axes[axes[i]];
    const double margin = axis.centering == Centering::Node && axis.size > 1 ? 0 : 0.5;
    low[i] = -margin;
    high[i] = static_cast<double>(axis.size - 1) + margin;
  }
  if (geometry.isOriented()) origin_ = geometry.toSpace.shift;
  namesSides_ = geometry.namesSides();
  signs_ = spaceToLps(header).ofVector({1, 1, 1});
  const auto& [x, y, z] = directions_;
  if (!(std::abs(dot(unit(x), cross(unit(y), unit(z)))) > 1e-9)) {
    throw Error("the space directions lie in one plane, so there is no volume to render");
  }
}

VolumeSpace VolumeSpace::placing(VolumeSpace other, const AffineMap& toIndices) const {
  const AffineMap toWorld = AffineMap{directions_, origin_} * toIndices;
  other.directions_ = toWorld.columns;
  other.origin_ = toWorld.shift;
  return other;
}

bool VolumeSpace::isFlatStack() const {
  // Stated in docs/pictures.md.
  constexpr double kMostDepth = 0.6;
  const auto extent = [&](size_t i) { return (high[i] - low[i]) * length(directions_[i]); };
  return !namesSides_ && extent(2) < kMostDepth * std::min(extent(0), extent(1));
}

Vector3 VolumeSpace::indexOfPoint(const Vector3& point) const {
  return indexOfVector(point - origin_);
}

Vector3 VolumeSpace::indexOfVector(const Vector3& vector) const {
  const auto& [x, y, z] = directions_;
  return 1 / dot(x, cross(y, z)) *
         Vector3{dot(vector, cross(y, z)), dot(vector, cross(z, x)), dot(vector, cross(x, y))};
}

Vector3 VolumeSpace::anatomical(const Vector3& lps) const {
  return {signs_[0] * lps[0], signs_[1] * lps[1], signs_[2] * lps[2]};
}

std::array<Vector3, 8> VolumeSpace::corners() const {
  std::array<Vector3, 8> points{};
  for (size_t corner = 0; corner < points.size(); ++corner) {
    Vector3 index{};
    for (size_t i = 0; i < 3; ++i) index[i] = (corner >> i & 1) != 0 ? high[i] : low[i];
    points[corner] = pointAt(index);
  }
  return points;
}

double VolumeSpace::smallestVoxel() const {
  return std::min({length(directions_[0]), length(directions_[1]), length(directions_[2])});
}

Vector3 VolumeSpace::pointAt(const Vector3& index) const {
  return origin_ + index[0] * directions_[0] + index[1] * directions_[1] +
         index[2] * directions_[2];
}

}  // namespace gput::ops
