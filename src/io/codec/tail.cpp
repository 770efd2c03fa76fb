#include <algorithm>

#include "io/codec/decoders.h"
#include "io/file/descriptor.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// A temporary file used as a ring, so that it never grows beyond the bytes that are wanted.
class Tail : public ByteSource {
 public:
  Tail(ByteSource& input, size_t capacity) : ring_(Descriptor::temporary()), capacity_(capacity) {
    Scratch buffer;
    const Bytes room = buffer.reserve(size_t{1} << 20);
    while (const size_t count = input.read(room)) {
      inContext("temporary file under TMPDIR",
                [&] { push(room.first(count).last(std::min(count, capacity_))); });
    }
    if (held_ < capacity_) position_ = 0;
    ring_.seek(static_cast<int64_t>(position_));
  }

  size_t readSome(Bytes bytes) override {
    const size_t count =
        ring_.readSome(bytes.first(std::min({bytes.size(), held_, capacity_ - position_})));
    held_ -= count;
    advance(count);
    return count;
  }

 private:
  void push(ConstBytes bytes) {
    held_ = std::min(capacity_, held_ + bytes.size());
    while (!bytes.empty()) {
      const size_t count = std::min(bytes.size(), capacity_ - position_);
      ring_.write(bytes.first(count));
      advance(count);
      bytes = bytes.subspan(count);
    }
  }

  void advance(size_t count) {
    position_ = (position_ + count) % capacity_;
    if (position_ == 0) ring_.seek(0);
  }

  Descriptor ring_;
  size_t capacity_;
  size_t held_ = 0;
  size_t position_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> keepTail(ByteSource& input, int64_t count) {
  return std::make_unique<Tail>(input, static_cast<size_t>(count));
}

}  // namespace gput::io
