#pragma once

#include "io/formats/table.h"

namespace gput::io {

// The parts of nrrdFormat that read.
ParsedFile parseNrrd(const Location& location);
Words dataFilesOfNrrd(const Location& location);

}  // namespace gput::io
