#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/file/descriptor.h"

namespace gput::io {

// A file that appears under its name, whole, when published. Standard output ("-"), devices and
// pipes are written directly. Failures throw Error, without the file's name.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(ConstBytes bytes);

  // What is written directly cannot be gone back to.
  [[nodiscard]] bool canRewrite() const { return !target_.empty(); }

  // Replaces the first bytes, once all have been written.
  void rewriteStart(ConstBytes bytes);

  // Closes it. It then waits under a hidden name, so that a job may have any number.
  void complete();

  // Gives complete files their names, with no signal between the renames. Errors name the file.
  static void publish(std::span<const std::shared_ptr<OutputFile>> files);

 private:
  void createBesideTarget();
  void writeThrough(ConstBytes bytes);
  void copyIntoTarget();
  template <class Create>
  void takeTemporaryName(Create create);

  Descriptor file_;
  std::filesystem::path target_;  // empty when written directly
  std::string temporaryPath_;     // empty while the file has no name
  std::vector<std::byte> pending_;
  int64_t size_ = 0;
  bool isBesideTarget_ = true;
};

}  // namespace gput::io
