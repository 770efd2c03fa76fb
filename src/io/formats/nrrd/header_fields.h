#pragma once

#include <cstdint>
#include <string_view>

#include "array/header.h"
#include "io/formats/nrrd/header_lines.h"

namespace gput::io {

// A header with just the type and the sizes.
Header parseShape(const HeaderLines& lines);

// Adds the other fields that describe the array, with the comments and key/values.
Header parseDescription(const HeaderLines& lines, Header shape);

int64_t parseFieldInteger(std::string_view word, int64_t least, int64_t most);

}  // namespace gput::io
