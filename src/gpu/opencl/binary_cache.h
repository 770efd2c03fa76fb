#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gput::gpu {

// The on-disk cache of programs that an OpenCL driver has compiled.
using Binary = std::vector<unsigned char>;

// Returns the first writable one of GPUT_CACHE_DIR, XDG_CACHE_HOME/gput, ~/.cache/gput and a
// private folder under TMPDIR, or an empty path if there is none.
const std::filesystem::path& cacheFolder();

// Makes this process write to the system-wide cache, which all users read, or throws Error.
void useOnlySystemCache();

// Returns the entry for `key`, the text of all that the binary depends on, or no bytes if it is
// missing or damaged. If the process later crashes, the user's entry is deleted.
Binary loadBinary(std::string_view key);

// Writes an entry atomically, evicting old ones to keep within 256 MiB. A failure is a warning.
void storeBinary(std::string_view key, const Binary& binary);

}  // namespace gput::gpu
