#pragma once

#include <filesystem>

namespace gput::gpu {

// A folder of this process alone, from which code can be run. PoCL trusts whatever it finds in its
// own cache and never tidies it, so it gets an empty one in each run.
class ScratchFolder {
 public:
  // Also removes the folders of processes that were killed.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Empty when no place would do.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  bool create(const std::filesystem::path& parent);
  void discard();

  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace gput::gpu
