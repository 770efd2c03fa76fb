#pragma once

#include <string_view>

#include "io/formats/table.h"

namespace gput::io {

// GIF's row in the table of formats. It is only written.
Format gifFormat();

// Frames a second. Throws UsageError for a rate that a GIF cannot keep.
double parseFrameRate(std::string_view text);

}  // namespace gput::io
