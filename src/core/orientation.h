#pragma once

#include <string_view>
#include <vector>

#include "core/affine_map.h"
#include "core/header.h"

// Which way an array's axes run in the patient.
namespace gput {

// As ITK names NIfTI's field. It tells a template's space from the scanner's, and 0 marks a guess.
inline constexpr const char* kFormCodeKey = "sform_code";

// Whether the array comes from a file that stated none.
bool isGuessedOrientation(const Header& header);

// Whether the name of its space says where left, front and top are.
bool namesSides(const Header& header);

// One way along a coordinate of LPS.
struct Side {
  size_t coordinate = 0;
  double sign = 1;
};

// "RAS": two or three letters, none on the line of another. Throws UsageError.
std::vector<Side> parseSides(std::string_view code);

// Takes the coordinates of its space to LPS, and back.
AffineMap spaceToLps(const Header& header);

// Takes positions on up to three axes to LPS by their directions. Any that are lacking stand at
// right angles to those. Throws Error unless each axis has a direction of its own.
AffineMap indexToLps(const Header& header, const std::vector<size_t>& axes);

// The side that each of the first `count` columns runs most toward, as nibabel finds them.
std::vector<Side> nearestSides(const AffineMap& toLps, size_t count);

}  // namespace gput
