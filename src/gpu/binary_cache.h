#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gput::gpu {

using Binary = std::vector<unsigned char>;

// The first that can be written of GPUT_CACHE_DIR, XDG_CACHE_HOME/gput, ~/.cache/gput and a
// private folder under TMPDIR.
const std::filesystem::path& cacheFolder();

// Empty when the entry is missing or damaged. `key` is all that the binary depends on.
Binary loadBinary(std::string_view key);

// Keeps other processes from building the same entry meanwhile. They would share a folder of PoCL's
// own cache, which makes it fail or crash now and then.
class BuildLock {
 public:
  explicit BuildLock(std::string_view key);
  ~BuildLock();
  BuildLock(const BuildLock&) = delete;
  BuildLock& operator=(const BuildLock&) = delete;

 private:
  int file_;
};

// Safe beside other processes. A failure only costs a later build, so it is not reported.
void storeBinary(std::string_view key, const Binary& binary);

}  // namespace gput::gpu
