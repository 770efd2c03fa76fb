#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/mapped_file.h"
#include "io/file/byte_source.h"
#include "io/file/descriptor.h"
#include "io/images.h"

namespace gput::io {

// A file, a device or a pipe. "-" is standard input.
class InputFile : public BufferedSource {
 public:
  explicit InputFile(const std::string& path);
  explicit InputFile(Descriptor file);

  // The number of bytes not yet read. Known only for a regular file.
  [[nodiscard]] std::optional<int64_t> remaining() const;

  // The rest of a regular file, but for its first `skipped` bytes.
  [[nodiscard]] std::shared_ptr<MappedFile> mapRest(int64_t skipped = 0) const;

  int64_t skip(int64_t count) override;

  // For the format that reads it.
  ReadChoice choice;

 private:
  size_t fetch(Bytes bytes) override;
  [[nodiscard]] int64_t position() const;

  Descriptor file_;
  std::optional<int64_t> size_;
  int64_t fetched_ = 0;
};

}  // namespace gput::io
