#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/file/hidden_file.h"
#include "io/file/pending_output.h"

namespace gput::io {

// A file that is written under a hidden name, and renamed atomically when it is published. Standard
// output ("-"), devices and pipes are written directly. Failures throw Error, without the path.
class OutputFile : public PendingOutput {
 public:
  explicit OutputFile(const std::string& path);

  void write(ConstBytes bytes);

  // False for standard output, a device or a pipe, which cannot seek.
  [[nodiscard]] bool canRewrite() const { return !target_.empty(); }

  // Replaces the first bytes, once all have been written.
  void rewriteStart(ConstBytes bytes);

  // Closes the file, which keeps its hidden name. So a job may have any number of finished files.
  void complete();

  void takeName(bool withGaps) override;

  // True if another process gets the bytes as they are written.
  [[nodiscard]] static bool isPipe(const std::string& path);

 private:
  void createBesideTarget();
  void writeThrough(ConstBytes bytes);
  void copyIntoTarget();

  Descriptor file_;
  std::filesystem::path target_;  // empty when written directly
  HiddenFile hidden_;
  std::vector<std::byte> pending_;
  int64_t size_ = 0;
  bool isBesideTarget_ = true;
};

}  // namespace gput::io
