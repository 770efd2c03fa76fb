#pragma once

#include "io/formats/table.h"

namespace gput::io {

// Format::recognizes, Format::parse and Format::dataFilesRead for TIFF.
bool startsLikeTiff(BufferedSource& input);
ParsedFile parseTiff(const Location& location);
Words dataFilesOfTiff(const Location& location);

}  // namespace gput::io
