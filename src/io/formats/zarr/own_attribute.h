#pragma once

#include "io/formats/zarr/json.h"
#include "io/formats/zarr/stored_axes.h"

namespace gput::io::zarr {

// The attribute `gput` of an image, for the meaning that OME-Zarr has no words for. Any member may
// be empty.
struct OwnAttribute {
  // Takes what the header needs.
  OwnAttribute(const Header& header, const StoredAxes& stored);

  // Reads it from a group's attributes, and passes over what makes no sense.
  explicit OwnAttribute(const Json& attributes);

  void addTo(Json& attributes) const;

  std::string values;       // as kValueKindKey, where `image-label` does not say it
  std::string channelKind;  // a NRRD kind, such as "RGB-color" or "vector"

  // For an oriented grid: the name of its NRRD space, the coordinate that each spatial axis
  // follows, and the origin, for any other coordinate.
  std::string space;
  std::vector<size_t> coordinates;
  std::vector<double> origin;

  std::vector<std::string> flags;  // those of kReorderedKey and kUnknownSpaceKey that it has
};

}  // namespace gput::io::zarr
