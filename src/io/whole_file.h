#pragma once

#include <string>

namespace gput::io {

// True if the path is a regular file that holds a complete array, including any detached data, and
// is not marked as a result with failed parts. --skip-existing uses it.
bool isWholeFile(const std::string& path);

}  // namespace gput::io
