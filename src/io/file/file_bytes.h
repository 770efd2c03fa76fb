#pragma once

#include <memory>
#include <string>

#include "io/file/input_file.h"

namespace gput::io {

// The bytes of a file, which any thread can read at any offset.
struct FileBytes {
  // Takes what is left of the input. A pipe is first copied to a temporary file.
  static FileBytes of(InputFile& input);
  static FileBytes copyOf(ByteSource& input);

  // Throws Error unless it is a regular file.
  static FileBytes at(const std::string& path);

  // Returns less than was asked for only at the end.
  [[nodiscard]] size_t readSome(int64_t offset, Bytes bytes) const;

  [[nodiscard]] std::unique_ptr<BufferedSource> streamFrom(int64_t offset) const;

  std::shared_ptr<MappedFile> file;
  int64_t size = 0;
};

}  // namespace gput::io
