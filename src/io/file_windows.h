#pragma once

#include <cstdint>
#include <memory>

#include "io/descriptor.h"
#include "io/mapped_file.h"

namespace gput::io {

// The part of a regular file that begins at `start`.
std::shared_ptr<MappedFile> openWindows(Descriptor file, int64_t start);

}  // namespace gput::io
