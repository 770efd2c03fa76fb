#pragma once

#include "base/range.h"
#include "io/formats/tiff/stack.h"
#include "io/formats/tiff/strip_reader.h"

namespace gput::io {

// A rectangle of one page, and the buffer that its samples are to fill.
struct PageRegion {
  size_t page = 0;
  int64_t plane = 0;  // 0 unless each sample of a pixel has a plane of its own
  Range pixelSamples, columns, rows;
  Bytes target;  // starts at the region's first sample
  int64_t targetRowBytes = 0;

  // If true, only these rows of a compressed strip are decoded, not all of it. The same decoder
  // must then be given all of the strip's rows, in order.
  bool isRowByRow = false;
};

// Decodes the strips or tiles of a stack, for one thread. It borrows its constructor's arguments.
class ChunkDecoder {
 public:
  ChunkDecoder(const Stack& stack, const FileBytes& mainFile, const Widening& widening)
      : stack_(stack), mainFile_(mainFile), widening_(widening) {}

  // Throws Error, with the page's number, for a damaged chunk.
  void decode(const PageRegion& region);

 private:
  void decodeChunk(const PageRegion& region, Range columns, Range rows);
  void readStrip(const PageRegion& region, Range rows, Bytes stored);
  void readTile(const PageRegion& region, Range columns, Range rows, Bytes stored);

  const Stack& stack_;
  const FileBytes& mainFile_;
  const Widening& widening_;
  size_t fileNumber_ = 0;
  std::unique_ptr<TiffFile> file_;
  Scratch stored_, widenedRow_;
  StripReader strips_;
  bool leavesStripToLibtiff_ = false;
};

}  // namespace gput::io
