#include "io/formats/tiff/chunk_decoder.h"

#include <algorithm>

#include "base/error.h"
#include "io/codec/byte_order.h"

namespace gput::io {

void ChunkDecoder::decode(const PageRegion& region) try {
  const Page& page = stack_.pages[region.page];
  if (std::exchange(fileNumber_, page.file) != page.file || !file_) {
    file_ = std::make_unique<TiffFile>(
        page.file == 0 ? mainFile_ : FileBytes::at(stack_.otherFiles[page.file - 1]));
  }
  if (page.rawStart) return decodeChunk(region, {0, page.format.width}, region.rows);
  file_->seekDirectory(page.directory);
  const int64_t width = page.chunkWidth();
  const int64_t height = page.chunkRows;
  for (int64_t y = region.rows.begin / height * height; y < region.rows.end; y += height) {
    // Tiles at the edges are stored at full size, but the last strip is not.
    Range rows{y, y + height};
    if (page.tileWidth == 0) {
      rows = rows.within(region.isRowByRow ? region.rows : Range{0, page.format.height});
    }
    for (int64_t x = region.columns.begin / width * width; x < region.columns.end; x += width) {
      decodeChunk(region, {x, x + width}, rows);
    }
  }
} catch (const Error& error) {
  // libtiff's state cannot be trusted after a failure, and other pages may still be read.
  file_.reset();
  throw Error("page {}: {}", region.page + 1, error.what());
}

// `columns` and `rows` are those that are stored together, and may reach beyond the region.
void ChunkDecoder::decodeChunk(const PageRegion& region, Range columns, Range rows) {
  const Page& page = stack_.pages[region.page];
  const int64_t storedRowBytes = page.format.bytesInRow(columns.size());
  const int64_t pixelBytes = page.format.samplesInRow(1) * sizeOf(widening_.type);
  const Range inPixel = region.pixelSamples * sizeOf(widening_.type);
  const auto targetRow = [&](int64_t y) {
    return region.target.subspan((y - region.rows.begin) * region.targetRowBytes);
  };
  const bool isInPlace = !widening_.apply && inPixel.size() == pixelBytes &&
                         columns == region.columns && region.rows.contains(rows) &&
                         region.targetRowBytes == storedRowBytes;
  const int64_t bytes = rows.size() * storedRowBytes;
  const Bytes stored = isInPlace ? targetRow(rows.begin).first(bytes) : stored_.reserve(bytes);
  page.tileWidth > 0 ? readTile(region, columns, rows, stored) : readStrip(region, rows, stored);
  if (isInPlace) return;

  const Range wanted = columns.within(region.columns);
  const Range wantedRows = rows.within(region.rows);
  // Whole pixels are copied in one run.
  const int64_t runs = inPixel.size() == pixelBytes ? 1 : wanted.size();
  const int64_t runBytes = wanted.size() * inPixel.size() / runs;
  for (int64_t y = wantedRows.begin; y < wantedRows.end; ++y) {
    ConstBytes from = stored.subspan((y - rows.begin) * storedRowBytes);
    if (widening_.apply) {
      const Bytes widened = widenedRow_.reserve((wanted.end - columns.begin) * pixelBytes);
      widening_.apply(from, widened);
      from = widened;
    }
    from = from.subspan((wanted.begin - columns.begin) * pixelBytes + inPixel.begin);
    const Bytes to = targetRow(y).subspan((wanted.begin - region.columns.begin) * inPixel.size());
    for (int64_t run = 0; run < runs; ++run) {
      std::copy_n(&from[run * pixelBytes], runBytes, &to[run * runBytes]);
    }
  }
}

void ChunkDecoder::readStrip(const PageRegion& region, Range rows, Bytes stored) {
  const Page& page = stack_.pages[region.page];
  const PixelFormat& format = page.format;
  const int64_t rowBytes = format.bytesInRow(format.width);
  TIFF* const tiff = file_->handle();
  const auto plane = static_cast<uint16_t>(region.plane);
  if (page.rawStart) {
    const int64_t rowsBefore = region.plane * format.height + rows.begin;
    file_->bytes().file->read(*page.rawStart + rowsBefore * rowBytes, stored);
    if (page.isSwapped && format.bits % 8 == 0) swapByteOrder(stored, format.bits / 8);
    return;
  }
  const uint32_t strip = TIFFComputeStrip(tiff, static_cast<uint32_t>(rows.begin), plane);
  if (rows.begin % page.chunkRows == 0) {
    const int64_t stripRows = std::min(page.chunkRows, format.height - rows.begin);
    leavesStripToLibtiff_ = !strips_.begin(*file_, page, strip, format.width, stripRows);
  }
  if (!leavesStripToLibtiff_) {
    strips_.read(stored);
  } else if (region.isRowByRow) {
    // The file may have changed since it was listed, and libtiff fills a row of its own length.
    file_->checkDecoding(TIFFScanlineSize(tiff) == rowBytes);
    for (int64_t row = 0; row < rows.size(); ++row) {
      file_->checkDecoding(TIFFReadScanline(tiff, &stored[row * rowBytes],
                                            static_cast<uint32_t>(rows.begin + row), plane) > 0);
    }
  } else {
    file_->checkDecoding(TIFFReadEncodedStrip(tiff, strip, stored.data(), std::ssize(stored)) ==
                         std::ssize(stored));
  }
}

void ChunkDecoder::readTile(const PageRegion& region, Range columns, Range rows, Bytes stored) {
  TIFF* const tiff = file_->handle();
  const uint32_t tile =
      TIFFComputeTile(tiff, static_cast<uint32_t>(columns.begin), static_cast<uint32_t>(rows.begin),
                      0, static_cast<uint16_t>(region.plane));
  if (strips_.begin(*file_, stack_.pages[region.page], tile, columns.size(), rows.size())) {
    return strips_.read(stored);
  }
  file_->checkDecoding(TIFFReadEncodedTile(tiff, tile, stored.data(), std::ssize(stored)) ==
                       std::ssize(stored));
}

}  // namespace gput::io
