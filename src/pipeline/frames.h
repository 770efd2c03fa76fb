#pragma once

#include "core/header.h"
#include "core/keys/keys.h"

namespace gput::pipeline {

// The number of files that {frame} makes. Throws Error unless the array is a series.
int64_t countFrames(const Header& array);

// What one file holds.
struct FileHeader {
  Header header;
  DroppedKeys droppedKeys;
};

// The array or, given a frame, that position on its last axis.
FileHeader headerOfFile(const Header& array, std::optional<int64_t> frame, bool isPng);

}  // namespace gput::pipeline
