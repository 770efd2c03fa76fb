#pragma once

#include <array>
#include <string_view>

#include "array/geometry/orientation.h"

namespace gput::io::zarr {

// An axis's `orientation`, from OME's RFC 4: toward L, R, P, A, S and I.
inline constexpr std::array<std::string_view, 6> kOrientationNames{
    "right-to-left",         "left-to-right",        "anterior-to-posterior",
    "posterior-to-anterior", "inferior-to-superior", "superior-to-inferior"};

constexpr std::string_view orientationName(const Side& side) {
  return kOrientationNames.at(2 * side.coordinate + (side.sign < 0 ? 1 : 0));
}

}  // namespace gput::io::zarr
