#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

namespace gput::io {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

// A reusable buffer. It is not cleared, so pages that are never touched cost nothing.
class Scratch {
 public:
  // Returns `size` bytes. The contents are lost if the buffer has to grow.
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

// Copies as much as both spans allow, and moves each past those bytes. Returns how many.
inline size_t copyAndAdvance(ConstBytes& from, Bytes& to) {
  const size_t count = std::min(from.size(), to.size());
  std::copy_n(from.begin(), count, to.begin());
  from = from.subspan(count);
  to = to.subspan(count);
  return count;
}

inline ConstBytes bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

// Reads a number or a plain struct from the start of `bytes`, which must be long enough.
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
