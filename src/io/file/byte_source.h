#pragma once

#include <cstdint>
#include <string>

#include "io/bytes.h"

namespace gput::io {

// A stream of bytes that are read once, in order. Failures throw Error, without the file's name.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  // Reads into a buffer that is not empty, and returns the count, which is 0 only at the end.
  virtual size_t readSome(Bytes bytes) = 0;

  // These return less than was asked for only at the end.
  size_t read(Bytes bytes);
  virtual int64_t skip(int64_t count);
};

// A stream with a buffer, so that its next bytes can be inspected before they are read.
class BufferedSource : public ByteSource {
 public:
  static constexpr size_t kCapacity = size_t{256} << 10;

  // Returns the next bytes without consuming them: at least `least`, up to kCapacity, if there are.
  ConstBytes peek(size_t least = 1);
  std::string_view peekText(size_t least = 1) { return textOf(peek(least)); }

  // Calls `take` with all that is left, piece by piece.
  template <class Take>
  void drainInto(const Take& take) {
    for (ConstBytes piece = peek(); !piece.empty(); piece = peek()) {
      take(piece);
      consume(piece.size());
    }
  }

  // Returns all that is left.
  std::string readText();

  // Skips bytes that peek has returned.
  void consume(size_t count) { unread_ = unread_.subspan(count); }

  size_t readSome(Bytes bytes) final;

 protected:
  // Like readSome, but reads from the underlying stream, not the buffer.
  virtual size_t fetch(Bytes bytes) = 0;

  [[nodiscard]] size_t bufferedCount() const { return unread_.size(); }

 private:
  Scratch buffer_;
  ConstBytes unread_;
  bool ended_ = false;
};

}  // namespace gput::io
