#pragma once

#include <string_view>

#include "array/geometry/affine_map.h"

// The linear transforms of ITK, and so of Slicer and ANTs. They take points of the fixed image to
// those of the moving one, in LPS and millimetres. Parsing throws Error.
namespace gput::cmds {

// A .tfm or .txt.
bool startsLikeItkText(std::string_view text);
AffineMap parseItkText(std::string_view text);

// A .mat, as ANTs writes it.
bool startsLikeMatlab4(std::string_view bytes);
AffineMap parseItkMatlab(std::string_view bytes);

}  // namespace gput::cmds
