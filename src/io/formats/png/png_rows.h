#pragma once

#include <cstdint>
#include <memory>

#include "io/file/byte_source.h"

namespace gput::io {

// The rows of a PNG from the top, with 16-bit samples big-endian.
class PngRows {
 public:
  PngRows() = default;
  PngRows(const PngRows&) = delete;
  PngRows& operator=(const PngRows&) = delete;
  virtual ~PngRows() = default;

  // Valid until the next call.
  virtual ConstBytes next() = 0;

  // Verifies the rest of the file.
  virtual void finish() = 0;
};

struct PngLayout {
  size_t pixelBytes = 0;
  size_t rowBytes = 0;
  size_t rowCount = 0;
};

inline constexpr size_t kChunkHeaderBytes = 8;

// Throws Error if the file ends first.
void readPngBytes(ByteSource& input, Bytes bytes);

// Decodes a picture that needs no expansion and is not interlaced, several times faster than
// libpng. `input` has just given `chunkHeader`, that of the first IDAT chunk.
std::unique_ptr<PngRows> decodePlainRows(BufferedSource& input, ConstBytes chunkHeader,
                                         const PngLayout& layout);

}  // namespace gput::io
