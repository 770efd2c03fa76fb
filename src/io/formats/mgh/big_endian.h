#pragma once

#include "base/error.h"
#include "io/codec/byte_order.h"

namespace gput::io {

// Takes big-endian fields one after another from bytes in memory. Throws Error beyond their end.
class BigEndianFields {
 public:
  explicit BigEndianFields(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] size_t remaining() const { return bytes_.size(); }

  std::string_view takeBytes(int64_t count) {
    if (count < 0 || count > std::ssize(bytes_)) throw Error("it is cut short");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  template <class Value>
  Value take() {
    auto value = loadAs<Value>(bytesOf(takeBytes(sizeof(Value))));
    if constexpr (std::endian::native != std::endian::big) {
      swapByteOrder(std::as_writable_bytes(std::span(&value, 1)), sizeof value);
    }
    return value;
  }

 private:
  std::string_view bytes_;
};

}  // namespace gput::io
