#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gput::gpu {

using Binary = std::vector<unsigned char>;

// The first that can be written of GPUT_CACHE_DIR, XDG_CACHE_HOME/gput, ~/.cache/gput and a
// private folder under TMPDIR. Empty when none can.
const std::filesystem::path& cacheFolder();

// Makes the system's folder, which every user reads first, the only one. Throws Error unless it can
// be written.
void useOnlySystemCache();

// `key` is all that the entry depends on. Empty when the entry is missing or damaged. If the
// process goes on to crash, a user's entry is removed.
Binary loadBinary(std::string_view key);

// Safe beside other processes, and keeps the cache within its limit. A failure only costs time, so
// it is a warning.
void storeBinary(std::string_view key, const Binary& binary);

}  // namespace gput::gpu
