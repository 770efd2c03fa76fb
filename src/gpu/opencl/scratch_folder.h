#pragma once

#include <filesystem>

namespace gput::gpu {

// A private temporary folder from which code may be executed, for PoCL's cache. PoCL trusts
// whatever it finds there and never cleans up, so each run gives it an empty one.
class ScratchFolder {
 public:
  // Also removes the folders of processes that were killed.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // The path is empty if no writable and executable place with enough room was found.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  bool create(const std::filesystem::path& parent);
  void discard();

  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace gput::gpu
