#pragma once

#include "io/formats/tiff/pages.h"
#include "io/formats/tiff/strip_codecs.h"

namespace gput::io {

// Gives the rows of one compressed strip or tile after another, as stored but in the host's byte
// order, and verifies that each has exactly the bytes that it should.
class StripReader {
 public:
  // Of the file's current directory, with `rows` rows of `pixels`. Returns false for a compression
  // that is left to libtiff.
  bool begin(TiffFile& file, const Page& page, uint32_t number, int64_t pixels, int64_t rows);

  // The next whole rows.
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
