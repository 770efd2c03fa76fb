#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>

#include "io/file/descriptor.h"

// An output waits for its name as a hidden file. A lock, which ends with the process, shows that it
// is still wanted: on the file itself, or on a keeper that stands for many.
namespace gput::io {

// Failures throw Error.
class HiddenFile {
 public:
  HiddenFile() = default;
  HiddenFile(const HiddenFile&) = delete;
  HiddenFile& operator=(const HiddenFile&) = delete;

  // Removes it, unless it was renamed. So does a fatal signal.
  ~HiddenFile();

  // One of these two makes it: empty and open for writing, or from a file that has no name.
  Descriptor create(const std::filesystem::path& folder, mode_t mode);
  void link(const std::filesystem::path& folder, const Descriptor& nameless);

  // Empty until then.
  [[nodiscard]] const std::string& path() const { return path_; }

  // Leaves errno as rename does.
  bool renameTo(const std::filesystem::path& target);

 private:
  static std::shared_ptr<HiddenFile> keeperOf(const std::filesystem::path& folder);

  // Takes a lock if it can, and returns a name that says where that is.
  std::string claim(const std::filesystem::path& folder, const Descriptor& file);

  std::string path_;
  bool isRenamed_ = false;
  bool isKeeper_ = false;
  Descriptor lock_;
  std::shared_ptr<HiddenFile> keeper_;
};

// Removes the hidden files whose process is known to have ended. That is known of another host only
// where the file system shares its locks.
void removeAbandonedFiles(const std::filesystem::path& folder);

}  // namespace gput::io
