#pragma once

#include "io/formats/table.h"

namespace gput::io {

// The parts of tiffFormat that read.
bool startsLikeTiff(BufferedSource& input);
ParsedFile parseTiff(const Location& location);
Words dataFilesOfTiff(const Location& location);

}  // namespace gput::io
