#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/mapped_file.h"
#include "io/file/byte_source.h"
#include "io/file/descriptor.h"

namespace gput::io {

// A file, a device or a pipe that is open for reading. "-" is standard input.
class InputFile : public BufferedSource {
 public:
  explicit InputFile(const std::string& path);
  explicit InputFile(Descriptor file);

  // Returns the number of bytes not yet read, or nothing unless this is a regular file.
  [[nodiscard]] std::optional<int64_t> remaining() const;

  // Maps the unread part of a regular file, less its first `skipped` bytes.
  [[nodiscard]] std::shared_ptr<MappedFile> mapRest(int64_t skipped = 0) const;

  int64_t skip(int64_t count) override;

 private:
  size_t fetch(Bytes bytes) override;
  [[nodiscard]] int64_t position() const;

  Descriptor file_;
  std::optional<int64_t> size_;
  int64_t fetched_ = 0;
};

}  // namespace gput::io
