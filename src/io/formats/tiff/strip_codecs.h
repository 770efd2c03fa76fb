#pragma once

#include <memory>

#include "io/bytes.h"

namespace gput::io {

// Decompresses one strip or tile after another. libtiff's codecs stop once they have enough bytes,
// so they miss a checksum, and the surplus that damage leaves. Failures throw Error.
class StripCodec {
 public:
  StripCodec() = default;
  StripCodec(const StripCodec&) = delete;
  StripCodec& operator=(const StripCodec&) = delete;
  virtual ~StripCodec() = default;

  // Borrows the bytes. Returns false for a variant of the codec that is left to libtiff.
  virtual bool begin(ConstBytes compressed) = 0;

  // Returns less than was asked for only at the end, after verifying any checksum.
  virtual size_t read(Bytes bytes) = 0;

  // Once the end is reached, returns how many of the last bytes may be a writer's padding.
  [[nodiscard]] virtual size_t paddingBytes() const { return 0; }
};

// Returns the codec for a Compression tag of deflate, zstd, LZW or PackBits, and otherwise null.
std::unique_ptr<StripCodec> makeStripCodec(uint16_t compression);

// In lzw.cpp.
std::unique_ptr<StripCodec> makeLzwCodec();

}  // namespace gput::io
