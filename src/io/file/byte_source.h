#pragma once

#include <cstdint>

#include "io/bytes.h"

namespace gput::io {

// Bytes that are read once, in order. Failures throw Error, without the file's name.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  // `bytes` is not empty. Returns 0 only at the end.
  virtual size_t readSome(Bytes bytes) = 0;

  // These return less than was asked for only at the end.
  size_t read(Bytes bytes);
  virtual int64_t skip(int64_t count);
};

// A source that can be looked into before it is read.
class BufferedSource : public ByteSource {
 public:
  static constexpr size_t kCapacity = size_t{256} << 10;

  // The next bytes: at least `least`, up to kCapacity, unless the source ends first.
  ConstBytes peek(size_t least = 1);
  std::string_view peekText(size_t least = 1) { return textOf(peek(least)); }

  // Hands all that is left to `take`, piece by piece.
  template <class Take>
  void drainInto(const Take& take) {
    for (ConstBytes piece = peek(); !piece.empty(); piece = peek()) {
      take(piece);
      consume(piece.size());
    }
  }

  // Passes over bytes that peek has shown.
  void consume(size_t count) { unread_ = unread_.subspan(count); }

  size_t readSome(Bytes bytes) final;

 protected:
  // As readSome, from beneath the buffer.
  virtual size_t fetch(Bytes bytes) = 0;

  [[nodiscard]] size_t bufferedCount() const { return unread_.size(); }

 private:
  Scratch buffer_;
  ConstBytes unread_;
  bool ended_ = false;
};

}  // namespace gput::io
