#pragma once

#include "io/format.h"

namespace gput::io {

// Each function is defined in its format's folder, and returns that format's entry in the table.
Format nrrdFormat();
Format pngFormat();
Format dicomFormat();  // only reads
Format niftiFormat();
Format tiffFormat();          // reads any TIFF, and writes ImageJ's kind
Format omeTiffFormat();       // only writes
Format omeZarrFormat();       // reads any Zarr, and writes OME-Zarr 0.5
Format olderOmeZarrFormat();  // only writes, 0.4
Format npyFormat();
Format metaImageFormat();
Format mghFormat();  // only reads
Format gifFormat();  // only writes
Format pnmFormat();  // this and the rest are converted by a Teem child process
Format vtkFormat();
Format epsFormat();
Format textFormat();

// All formats, in the order in which they are tried on an input.
const std::vector<Format>& formats();

// Returns the names of the formats that can be written.
Words formatNames();

// Returns the format with one of those names. Throws UsageError.
const Format* parseFormat(std::string_view name);

// Returns the format with the path's suffix, in any letter case, or null.
const Format* formatOfSuffix(std::string_view path);

// Throws the Error for a file or folder that no format recognizes. If it is of a well-known format
// that gput does not read, the message names that format and a converter.
[[noreturn]] void refuseUnknownFormat(const Location& location);

// Returns a file's name without its folder and its suffix, which may be a double one like .nii.gz.
// A folder's stem is its whole name, unless it lies in a .zarr.
std::string stemOf(const std::string& path);

}  // namespace gput::io
