#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "io/file/input_file.h"
#include "io/writer.h"

namespace gput::io {

// The byte skip that puts the samples at the end of their file.
inline constexpr int64_t kSkipToTail = -1;

// The share of an array's samples that lies in one file, decoded but in the file's byte order.
class DataStream {
 public:
  struct Layout {
    SampleType type;
    Encoding encoding;
    int64_t lineSkip;
    int64_t byteSkip;
    int64_t byteCount;
  };

  // Refuses a regular file that is too short. `name` is for warnings: errors go without it.
  DataStream(std::unique_ptr<InputFile> file, const Layout& layout, std::string name);

  [[nodiscard]] int64_t unreadBytes() const { return layout_.byteCount - bytesRead_; }

  // Null unless the data is raw and in a regular file.
  [[nodiscard]] std::shared_ptr<MappedFile> map() const;

  void read(Bytes bytes);

  // Verifies checksums, and warns of data beyond the array.
  void finish();

  // Warns at once if the size of the file tells, since whoever maps it never calls finish.
  void warnOfKnownSurplus();

 private:
  [[nodiscard]] bool isCompressed() const;
  [[nodiscard]] bool isRawInRegularFile() const;
  void skipLines();
  void checkFileSize();
  ByteSource& samples();
  void warnOfSurplus(int64_t bytes, bool exact);
  [[nodiscard]] std::string amount(int64_t bytes) const;
  [[nodiscard]] std::string shortfall(int64_t foundBytes) const;

  std::unique_ptr<InputFile> file_;
  Layout layout_;
  std::string name_;
  std::unique_ptr<ByteSource> decoder_;
  std::unique_ptr<ByteSource> tail_;
  ByteSource* samples_ = nullptr;
  std::string_view encodingHint_;
  int64_t bytesRead_ = 0;
  bool warned_ = false;
};

}  // namespace gput::io
