#pragma once

#include <string>

#include "io/file/byte_source.h"

// Formats that gput knows of and does not read. For one of them, these throw an Error that names it
// and a converter.
namespace gput::io {

void refuseForeignFile(BufferedSource& input, const std::string& path);
void refuseForeignFolder(const std::string& path);

}  // namespace gput::io
