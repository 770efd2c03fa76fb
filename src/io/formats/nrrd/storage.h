#pragma once

#include "io/data_files.h"
#include "io/formats/nrrd/header_lines.h"

namespace gput::io {

// Returns what a NRRD's fields say of its encoding, skips and data files.
Storage parseStorage(const HeaderText& text, const Header& header);

}  // namespace gput::io
