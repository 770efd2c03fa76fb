#pragma once

#include "io/codec/widening.h"
#include "io/format.h"

namespace gput::io {

// The byte skip that puts the samples at the end of their file.
inline constexpr int64_t kSkipToTail = -1;

// Reads a run of samples from one file, in any encoding. All formats that store one use it.
class DataStream : public SampleStream {
 public:
  struct Layout {
    Widening widening;
    std::endian byteOrder;
    Encoding encoding;
    int64_t lineSkip;
    int64_t byteSkip;  // in gzip and bzip2 it counts decoded bytes, and otherwise those of the file
    int64_t byteCount;       // of the stored samples, once decoded
    bool hasFooter = false;  // if true, what follows the samples is not surplus
  };

  // Refuses a regular file that is too short. `name` is for warnings; errors do not include it.
  DataStream(std::shared_ptr<InputFile> file, Layout layout, std::string name);

  [[nodiscard]] int64_t unreadBytes() const { return layout_.byteCount - bytesRead_; }

  // Returns null unless the samples lie in a regular file just as they do in memory.
  [[nodiscard]] std::shared_ptr<MappedFile> map() const;

  void read(Bytes samples) override;
  void finish() override;

  // Warns of surplus data at once if the file's size shows it, since a mapping is never finished.
  void warnOfKnownSurplus();

 private:
  [[nodiscard]] bool isCompressed() const;
  [[nodiscard]] bool skipsDecodedBytes() const;
  [[nodiscard]] bool isRawInRegularFile() const;
  [[nodiscard]] bool needsSwap() const;
  void skipLines();
  void checkFileSize();
  ByteSource& source();
  void readStored(Bytes stored);
  void warnOfSurplus(int64_t bytes, bool exact);
  [[nodiscard]] std::string amount(int64_t bytes) const;
  [[nodiscard]] std::string shortfall(int64_t foundBytes) const;

  std::shared_ptr<InputFile> file_;
  Layout layout_;
  std::string name_;
  std::unique_ptr<ByteSource> decoder_;
  std::unique_ptr<ByteSource> tail_;
  ByteSource* source_ = nullptr;
  Scratch stored_;
  std::string_view encodingHint_;
  int64_t bytesRead_ = 0;
  bool warned_ = false;
};

}  // namespace gput::io
