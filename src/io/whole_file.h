#pragma once

#include <string>

namespace gput::io {

// Whether it is a regular file with all of an array, any detached data included, and was not
// written as one that has gaps.
bool isWholeFile(const std::string& path);

}  // namespace gput::io
