#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace gput::io {

// A file that appears under its name, whole, when committed. Standard output ("-"), devices and
// pipes are written directly. Failures throw Error, without the file's name.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(ConstBytes bytes);

  // No file gets its name until all are complete, and no signal comes between their renames.
  static void commit(std::initializer_list<OutputFile*> files);

 private:
  void createBesideTarget();
  void writeThrough(ConstBytes bytes);
  void complete();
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
