#pragma once

#include <optional>
#include <string>

#include "io/file/byte_source.h"

namespace gput::io {

// Reads the lines of a text header, which binary data may follow, within the limits on a header.
class LineReader {
 public:
  // Skips any byte order mark. The first line tells how all end: with a lone CR, or with LF after
  // an optional CR.
  explicit LineReader(BufferedSource& input);

  // Returns the next line without its end, or nothing at the end of the input.
  std::optional<std::string> next();

  // Returns the next line that is neither blank nor a comment, if one is near, and leaves it
  // unread.
  std::string_view upcoming();

  [[nodiscard]] size_t lineCount() const { return lineCount_; }
  [[nodiscard]] size_t byteCount() const { return byteCount_; }

 private:
  BufferedSource& input_;
  char terminator_ = '\n';
  size_t lineCount_ = 0;
  size_t byteCount_ = 0;
};

}  // namespace gput::io
