#pragma once

#include <tiffio.h>

#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/file/file_bytes.h"

namespace gput::io {

// A libtiff handle, on one directory (IFD) at a time, for one thread. Failures throw Error.
class TiffFile {
 public:
  explicit TiffFile(FileBytes bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* handle() const { return handle_.get(); }
  [[nodiscard]] const FileBytes& bytes() const { return bytes_; }

  // The first call goes to the first directory. Returns false after the last.
  bool nextDirectory();
  void seekDirectory(uint64_t offset);

  // Returns a tag's value. `Value` must be the type that libtiff has for that tag.
  template <class Value>
  [[nodiscard]] Value field(uint32_t tag, Value otherwise = {}) const {
    TIFFGetField(handle(), tag, &otherwise);
    return otherwise;
  }

  // The number of values in a tag that libtiff does not know. 0 when it is absent.
  [[nodiscard]] int64_t countOfPrivateTag(uint32_t tag) const;

  // The raw values of an integer or byte tag, bypassing libtiff's interpretation. They are empty if
  // the tag is absent or points outside the file.
  struct StoredValues {
    std::string bytes;
    size_t width = 1;
  };
  [[nodiscard]] StoredValues storedValues(uint16_t tag) const;
  [[nodiscard]] std::vector<int64_t> storedNumbers(uint16_t tag) const;

  // Call it after decoding. It also throws if a codec complained of damage but reported success.
  void checkDecoding(bool succeeded);

 private:
  [[nodiscard]] std::endian byteOrder() const;
  [[nodiscard]] std::string bytesAt(uint64_t offset, uint64_t count) const;
  void check(bool succeeded);
  void prepareDirectory(bool wasRead);
  tmsize_t read(Bytes bytes);

  FileBytes bytes_;
  uint64_t position_ = 0;
  bool readPastEnd_ = false;
  bool hasDirectory_ = false;
  std::string complaint_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace gput::io
