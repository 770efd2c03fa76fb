#pragma once

#include <optional>

#include "io/formats/table.h"

namespace gput::io {

// NIfTI's row in the table of formats.
Format niftiFormat();

// For an .img, the .hdr beside it, if that is the header of a pair.
std::optional<std::string> headerOfNiftiPair(const std::string& path);

}  // namespace gput::io
