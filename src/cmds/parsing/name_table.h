#pragma once

#include "array/keys/keys.h"

namespace gput::cmds {

// The name and colour of each label value.
using NameTable = std::map<long double, SegmentStyle>;

// Parses a table of FreeSurfer, ITK-SNAP, Slicer or BIDS, or any CSV or TSV of numbers and names.
// Throws Error, which names the line, if the table is ambiguous or contradicts itself.
NameTable parseNameTable(std::string_view bytes);

NameTable readNameTable(const std::string& path);

}  // namespace gput::cmds
