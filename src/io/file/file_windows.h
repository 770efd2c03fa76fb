#pragma once

#include <cstdint>
#include <memory>

#include "base/mapped_file.h"
#include "io/file/descriptor.h"

namespace gput::io {

// Gives access to a regular file from byte `start` on, by mapping one range at a time.
std::shared_ptr<MappedFile> openWindows(Descriptor file, int64_t start);

// Creates a nameless temporary file under TMPDIR.
std::shared_ptr<SpillFile> openSpillFile();

}  // namespace gput::io
