#pragma once

#include <string_view>
#include <vector>

#include "array/geometry/affine_map.h"
#include "array/header.h"

// Which way an array's axes run in the patient.
namespace gput {

// Whether the name of a space says where left, front and top are.
bool isAnatomical(const std::string& space);

// One way along a coordinate of LPS.
struct Side {
  size_t coordinate = 0;
  double sign = 1;
};

// "RAS": two or three letters, none on the line of another. Throws UsageError.
std::vector<Side> parseSides(std::string_view code);

// Takes the coordinates of its space to LPS, and back.
AffineMap spaceToLps(const Header& header);

// The side that each of the first `count` columns runs most toward, as nibabel finds them.
std::vector<Side> nearestSides(const AffineMap& toLps, size_t count);

}  // namespace gput
