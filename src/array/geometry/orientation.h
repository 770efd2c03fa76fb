#pragma once

#include <string_view>
#include <vector>

#include "array/geometry/affine_map.h"
#include "array/header.h"

// Which way an array's axes run in the patient.
namespace gput {

// True for a NRRD space such as "left-posterior-superior", as opposed to "scanner-xyz".
bool isAnatomical(const std::string& space);

// An anatomical direction: coordinate 0, 1 or 2 of LPS, with sign +1 for L, P or S, else -1.
struct Side {
  size_t coordinate = 0;
  double sign = 1;
};

// Parses an orientation code of two or three letters, such as "RAS". Throws UsageError.
std::vector<Side> parseSides(std::string_view code);

// Returns the transform from the header's space to LPS, which is its own inverse.
AffineMap spaceToLps(const Header& header);

// Returns the direction nearest to each of the first `count` voxel axes, as nibabel finds it.
std::vector<Side> nearestSides(const AffineMap& toLps, size_t count);

// The axis of one grid that is parallel to an axis of another, and whether they run opposite ways.
struct AxisMatch {
  size_t axis = 0;
  bool isReversed = false;

  bool operator==(const AxisMatch&) const = default;
};

// Returns the axis of `own` that runs along each of `wanted`, leaving out those that have none.
std::vector<AxisMatch> matchSides(const std::vector<Side>& own, const std::vector<Side>& wanted);

}  // namespace gput
