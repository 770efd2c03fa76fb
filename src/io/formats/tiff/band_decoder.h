#pragma once

#include "io/formats/tiff/stack.h"
#include "io/formats/tiff/strip_reader.h"

namespace gput::io {

// Rows of one plane of a page: a strip, a row of tiles, or a part of a strip.
struct Band {
  size_t page = 0;
  int64_t plane = 0;
  int64_t firstRow = 0;
  int64_t rows = 0;

  // Set for a part of a compressed strip, all of whose parts one decoder must take, in order.
  bool isRowByRow = false;
};

// Turns bands of a stack into samples, for one thread. It borrows its arguments.
class BandDecoder {
 public:
  BandDecoder(const Stack& stack, const TiffBytes& own, const Widening& widening)
      : stack_(stack), own_(own), widening_(widening) {}

  void decode(const Band& band, Bytes samples);

 private:
  void open(size_t file);
  void readRows(const Page& page, const Band& band, Bytes stored);
  void decodeTiles(const Page& page, const Band& band, Bytes samples);
  void widenRow(ConstBytes stored, Bytes samples) const;

  const Stack& stack_;
  const TiffBytes& own_;
  const Widening& widening_;
  size_t fileNumber_ = 0;
  std::unique_ptr<TiffFile> file_;
  Scratch stored_;
  StripReader strips_;
  bool leavesStripToLibtiff_ = false;
};

}  // namespace gput::io
