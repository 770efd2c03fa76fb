#pragma once

#include <cstdint>
#include <memory>

#include "io/file/byte_source.h"

namespace gput::io {

// Decodes the rows of a PNG from the top, with 16-bit samples big-endian.
class PngRows {
 public:
  virtual ~PngRows() = default;

  // Returns the next row, which is valid until the next call.
  virtual ConstBytes next() = 0;

  // Verifies the rest of the file.
  virtual void finish() = 0;
};

// The sizes of a decoded PNG.
struct PngLayout {
  size_t pixelBytes = 0;
  size_t rowBytes = 0;
  size_t rowCount = 0;
};

inline constexpr size_t kChunkHeaderBytes = 8;

// Fills the buffer. Throws Error if the file ends first.
void readPngBytes(ByteSource& input, Bytes bytes);

// Decodes a picture that needs no expansion and is not interlaced, several times faster than
// libpng. `input` has just given `chunkHeader`, that of the first IDAT chunk.
std::unique_ptr<PngRows> decodePlainRows(BufferedSource& input, ConstBytes chunkHeader,
                                         const PngLayout& layout);

// Each row that unfilterRow takes must be followed by this many spare bytes.
inline constexpr size_t kRowSlack = 8;

// `filtered` is the filter's number and then the row. Throws Error for an unknown filter.
void unfilterRow(ConstBytes filtered, ConstBytes above, Bytes row, size_t pixelBytes);

// Always applies the Up filter. Choosing one for each row would make photographs about 3% smaller,
// but projections larger.
void filterRow(ConstBytes row, ConstBytes above, Bytes filtered);

}  // namespace gput::io
