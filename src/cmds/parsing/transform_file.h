#pragma once

#include <string>

#include "core/affine_map.h"

namespace gput::cmds {

// A linear transform of ITK's in text, or the rows of a 4x4 matrix. Throws Error, also for one that
// has no inverse.
AffineMap readTransform(const std::string& path);

}  // namespace gput::cmds
