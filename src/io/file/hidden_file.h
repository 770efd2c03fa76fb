#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>

#include "io/file/descriptor.h"

// An output is a hidden .gput-* file until it is renamed. A lock, which ends with the process,
// shows that it is still in use. The lock is on the file itself, or on a shared "keeper" file.
namespace gput::io {

// One such file. Failures throw Error.
class HiddenFile {
 public:
  HiddenFile() = default;
  HiddenFile(const HiddenFile&) = delete;
  HiddenFile& operator=(const HiddenFile&) = delete;

  // Removes the file unless it was renamed. A fatal signal does so too.
  ~HiddenFile();

  // Call one of these. `create` opens a new file for writing, and `link` names an O_TMPFILE.
  Descriptor create(const std::filesystem::path& folder, mode_t mode);
  void link(const std::filesystem::path& folder, const Descriptor& nameless);

  // Empty until create or link has been called.
  [[nodiscard]] const std::string& path() const { return path_; }

  // Returns false, with errno set, if the rename fails.
  bool renameTo(const std::filesystem::path& target);

 private:
  static std::shared_ptr<HiddenFile> keeperOf(const std::filesystem::path& folder);

  // Takes a lock if it can, and returns a file name that encodes where the lock is.
  std::string claim(const std::filesystem::path& folder, const Descriptor& file);

  std::string path_;
  bool isRenamed_ = false;
  bool isKeeper_ = false;
  Descriptor lock_;
  std::shared_ptr<HiddenFile> keeper_;
};

// Removes the hidden files whose process is known to have ended, and what is named after them with
// a suffix. For another host's files, that is known only if the file system shares locks between
// hosts.
void removeAbandonedFiles(const std::filesystem::path& folder);

}  // namespace gput::io
