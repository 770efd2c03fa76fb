#pragma once

#include <tiffio.h>

#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/file/input_file.h"

namespace gput::io {

// A file that any thread can read at any place.
struct TiffBytes {
  // A pipe is first copied to a temporary file.
  static TiffBytes of(InputFile& input);

  // Throws Error unless it is a regular file.
  static TiffBytes at(const std::string& path);

  std::shared_ptr<MappedFile> file;
  int64_t size = 0;
};

// libtiff on one directory of a file at a time, for one thread. Failures throw Error.
class TiffFile {
 public:
  explicit TiffFile(TiffBytes bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* handle() const { return handle_.get(); }
  [[nodiscard]] const TiffBytes& bytes() const { return bytes_; }

  // The first call goes to the first directory. Returns false after the last.
  bool nextDirectory();
  void seekDirectory(uint64_t offset);

  // `Value` must be the type that libtiff has for the tag.
  template <class Value>
  [[nodiscard]] Value field(uint32_t tag, Value otherwise = {}) const {
    TIFFGetField(handle(), tag, &otherwise);
    return otherwise;
  }

  // The number of values in a tag that libtiff does not know. 0 when it is absent.
  [[nodiscard]] int64_t countOfPrivateTag(uint32_t tag) const;

  // A tag of whole numbers or bytes as the file has it, whatever libtiff makes of it. Empty when it
  // is absent, or does not lie in the file.
  struct StoredValues {
    std::string bytes;
    size_t width = 1;
  };
  [[nodiscard]] StoredValues storedValues(uint16_t tag) const;
  [[nodiscard]] std::vector<int64_t> storedNumbers(uint16_t tag) const;

  // After a call that decodes: some codecs report damage, and success too.
  void checkDecoding(bool succeeded);

 private:
  [[nodiscard]] std::endian byteOrder() const;
  [[nodiscard]] std::string bytesAt(uint64_t offset, uint64_t count) const;
  void check(bool succeeded);
  void prepareDirectory(bool wasRead);
  tmsize_t read(Bytes bytes);

  TiffBytes bytes_;
  uint64_t position_ = 0;
  bool readPastEnd_ = false;
  bool hasDirectory_ = false;
  std::string complaint_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace gput::io
