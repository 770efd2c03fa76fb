#include "io/file/byte_source.h"

#include <algorithm>
#include <cstring>

namespace gput::io {

size_t ByteSource::read(Bytes bytes) {
  size_t filled = 0;
  while (filled < bytes.size()) {
    const size_t count = readSome(bytes.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

int64_t ByteSource::skip(int64_t count) {
  constexpr int64_t kPiece = 1 << 20;
  Scratch discarded;
  int64_t skipped = 0;
  while (skipped < count) {
    const size_t piece = readSome(discarded.reserve(std::min(kPiece, count - skipped)));
    if (piece == 0) break;
    skipped += static_cast<int64_t>(piece);
  }
  return skipped;
}

ConstBytes BufferedSource::peek(size_t least) {
  if (unread_.size() >= least || ended_) return unread_;
  const Bytes room = buffer_.reserve(kCapacity);
  if (!unread_.empty()) std::memmove(room.data(), unread_.data(), unread_.size());
  unread_ = room.first(unread_.size());
  while (unread_.size() < std::min(least, kCapacity) && !ended_) {
    const size_t count = fetch(room.subspan(unread_.size()));
    ended_ = count == 0;
    unread_ = room.first(unread_.size() + count);
  }
  return unread_;
}

size_t BufferedSource::readSome(Bytes bytes) {
  if (unread_.empty() && !ended_ && bytes.size() >= kCapacity / 4) return fetch(bytes);
  peek();
  return copyAndAdvance(unread_, bytes);
}

std::string BufferedSource::readText() {
  std::string text;
  drainInto([&](ConstBytes piece) { text += textOf(piece); });
  return text;
}

}  // namespace gput::io
