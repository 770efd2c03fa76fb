#pragma once

#include <string>
#include <string_view>

#include "array/geometry/affine_map.h"

// The linear transforms of ITK, and so of Slicer and ANTs. They take points of the fixed image to
// those of the moving one, in LPS and millimetres. Parsing throws Error.
namespace gput::cmds {

// ITK's text format, in a .tfm or .txt file.
bool startsLikeItkText(std::string_view text);
AffineMap parseItkText(std::string_view text);

// Returns a .tfm with every digit of the map. With 2 `dimensions` it leaves out z.
std::string itkText(const AffineMap& map, size_t dimensions);

// MATLAB's version 4 format, in a .mat file from ANTs.
bool startsLikeMatlab4(std::string_view bytes);
AffineMap parseItkMatlab(std::string_view bytes);

}  // namespace gput::cmds
