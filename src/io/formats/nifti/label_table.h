#pragma once

#include <string>
#include <string_view>

#include "array/header.h"

// The names and colours of labels in Caret's XML, as Connectome Workbench and TotalSegmentator
// write them into an extension. Each volume of a series has a table of its own.
namespace gput::io {

// Gives `header` the segments of an extension that has a table, and returns whether it has.
// Throws Error for a damaged one.
bool readLabelTables(std::string_view extension, Header& header);

// Empty when the array names no label.
std::string formatLabelTables(const Header& header);

}  // namespace gput::io
