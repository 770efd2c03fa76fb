#pragma once

#include <string>

#include "array/geometry/affine_map.h"

namespace gput::cmds {

// The coordinate convention of a bare 4x4 matrix in a text file.
enum class Convention { Unnamed, Lps, Ras, Fsl };

// Reads a linear transform. Returns the map from points of the result to those of the input, in
// millimetres and in LPS or FLIRT's coordinates. Throws Error, also for a singular transform, and
// for a bare matrix whose convention is not named.
AffineMap readLinearTransform(const std::string& path, Convention convention);

}  // namespace gput::cmds
