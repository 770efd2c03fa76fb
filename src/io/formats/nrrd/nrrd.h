#pragma once

#include "io/formats/table.h"

namespace gput::io {

// Format::parse and Format::dataFilesRead for NRRD.
ParsedFile parseNrrd(const Location& location);
Words dataFilesOfNrrd(const Location& location);

}  // namespace gput::io
