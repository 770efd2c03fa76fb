#pragma once

#include <cstdint>
#include <memory>

#include "base/mapped_file.h"
#include "io/file/descriptor.h"

namespace gput::io {

// The part of a regular file that begins at `start`.
std::shared_ptr<MappedFile> openWindows(Descriptor file, int64_t start);

// It lies under TMPDIR.
std::shared_ptr<SpillFile> openSpillFile();

}  // namespace gput::io
