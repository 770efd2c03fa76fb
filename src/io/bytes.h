#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

namespace gput::io {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

// Memory that is not cleared, so that pages never used cost nothing.
class Scratch {
 public:
  // Room for at least `size` bytes. Growing loses the contents.
  Bytes reserve(size_t size) {
    if (size > capacity_) {
      memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
      capacity_ = size;
    }
    return {memory_.get(), size};
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
  size_t capacity_ = 0;
};

inline ConstBytes bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

// The leading bytes, which must be enough, as a number or a plain struct.
template <class Value>
Value loadAs(ConstBytes bytes) {
  Value value;
  std::memcpy(&value, bytes.first(sizeof value).data(), sizeof value);
  return value;
}

inline std::string_view textOf(ConstBytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The compression libraries take even their input through pointers that are not const.
template <class Byte = uint8_t>
Byte* cPointer(ConstBytes bytes) {
  return reinterpret_cast<Byte*>(const_cast<std::byte*>(bytes.data()));
}

}  // namespace gput::io
