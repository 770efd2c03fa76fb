#pragma once

#include "io/formats/tiff/pages.h"
#include "io/formats/tiff/strip_codecs.h"

namespace gput::io {

// Decompresses one strip or tile at a time, undoes its predictor and byte order, and verifies that
// it holds exactly the expected number of bytes.
class StripReader {
 public:
  // Starts chunk `number` of the current directory, which has `rows` rows of `pixels`. Returns
  // false for a compression that is left to libtiff.
  bool begin(TiffFile& file, const Page& page, uint32_t number, int64_t pixels, int64_t rows);

  // Fills the buffer with the next whole rows.
  void read(Bytes stored);

 private:
  void verifyEnd();

  uint16_t compression_ = COMPRESSION_NONE;
  std::unique_ptr<StripCodec> codec_;
  Scratch compressed_;
  Scratch scratch_;
  PixelFormat format_;
  bool isSwapped_ = false;
  uint16_t predictor_ = PREDICTOR_NONE;
  size_t rowBytes_ = 0;
  size_t unread_ = 0;

  // Some writers fill the last strip up to the size of the others.
  uint64_t allowedSurplus_ = 0;
};

}  // namespace gput::io
