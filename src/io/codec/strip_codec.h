#pragma once

#include "io/bytes.h"

namespace gput::io {

// Decompresses one block in memory after another, such as the strips of a TIFF. Failures throw
// Error.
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

}  // namespace gput::io
