#pragma once

#include <optional>

#include "array/geometry/geometry.h"

namespace gput::io::zarr {

// One axis of an image that is being written. Index i lies at shift + i * scale.
struct StoredAxis {
  char name;  // x, y, z, c or t
  Axis axis;
  double scale = kUnset;
  double shift = 0;
  std::string unit;
  std::optional<size_t> coordinate;  // of the header's space, if the array is oriented
  std::optional<Side> side;          // the way that it runs in a patient
};

// Assigns an array's axes to those of OME-Zarr, which has only a scale and a translation for each.
struct StoredAxes {
  explicit StoredAxes(const Header& header);

  // Returns the axis of channels, or one of size 1.
  [[nodiscard]] Axis channels() const;

  std::vector<StoredAxis> axes;  // fastest first: x, y, and any of z, c and t
  size_t spatialCount = 0;

  // The array's axis for each of them, and then its other axes, which have size 1.
  std::vector<size_t> order;

  // The array's axes that run against their coordinate of its space, and so must be flipped first.
  std::vector<size_t> flips;

  std::string refusal;  // as in Adaptation

 private:
  void placeOriented(const Geometry& grid, const std::vector<size_t>& space);
  void add(char name, size_t number, const Axis& axis);
};

// True if the header has a measurement frame that is not its space's.
bool hasOwnFrame(const Header& header);

}  // namespace gput::io::zarr
