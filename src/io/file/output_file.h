#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/file/hidden_file.h"

namespace gput::io {

// A file that appears under its name, whole, when published. Standard output ("-"), devices and
// pipes are written directly. Failures throw Error, without the file's name.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(ConstBytes bytes);

  // What is written directly cannot be gone back to.
  [[nodiscard]] bool canRewrite() const { return !target_.empty(); }

  // Replaces the first bytes, once all have been written.
  void rewriteStart(ConstBytes bytes);

  // Closes it. It then waits under a hidden name, so that a job may have any number.
  void complete();

  // Gives complete files their names in order, with no signal between the renames. Errors name the
  // file. Those `withGaps`, as a sheet with failed cells, get a date long past, so that neither a
  // rerun nor make takes them for done.
  static void publish(std::span<const std::shared_ptr<OutputFile>> files, bool withGaps = false);

  [[nodiscard]] static bool hasGaps(const std::string& path);

  // Whether another process gets the bytes as they are written.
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
