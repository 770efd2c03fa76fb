#pragma once

#include <filesystem>

namespace gput::io::zarr {

// Throws Error unless a new store may take this path: nothing is there, or an empty folder, or a
// store that holds one image or array and nothing else.
void checkReplaceable(const std::filesystem::path& target);

}  // namespace gput::io::zarr
