#include "io/formats/tiff/band_decoder.h"

#include <algorithm>

#include "base/error.h"
#include "io/codec/byte_order.h"

namespace gput::io {

void BandDecoder::decode(const Band& band, Bytes samples) {
  const Page& page = stack_.pages[band.page];
  open(page.file);
  if (!page.rawStart) file_->seekDirectory(page.directory);
  if (page.tileWidth > 0) return decodeTiles(page, band, samples);
  if (!widening_.apply) return readRows(page, band, samples);
  const size_t storedBytes = page.format.bytesInRow(page.format.width);
  const size_t rowBytes = samples.size() / band.rows;
  const Bytes stored = stored_.reserve(band.rows * storedBytes);
  readRows(page, band, stored);
  for (int64_t row = 0; row < band.rows; ++row) {
    widenRow(stored.subspan(row * storedBytes), samples.subspan(row * rowBytes, rowBytes));
  }
}

void BandDecoder::open(size_t file) {
  if (file_ && file == fileNumber_) return;
  file_ = std::make_unique<TiffFile>(file == 0 ? own_ : TiffBytes::at(stack_.otherFiles[file - 1]));
  fileNumber_ = file;
}

void BandDecoder::readRows(const Page& page, const Band& band, Bytes stored) {
  const PixelFormat& format = page.format;
  const int64_t rowBytes = format.bytesInRow(format.width);
  TIFF* const tiff = file_->handle();
  const auto plane = static_cast<uint16_t>(band.plane);
  if (page.rawStart) {
    const int64_t rowsBefore = band.plane * format.height + band.firstRow;
    file_->bytes().file->read(*page.rawStart + rowsBefore * rowBytes, stored);
    if (page.isSwapped && format.bits % 8 == 0) swapByteOrder(stored, format.bits / 8);
    return;
  }
  const uint32_t strip = TIFFComputeStrip(tiff, static_cast<uint32_t>(band.firstRow), plane);
  if (band.firstRow % page.bandRows == 0) {
    const int64_t rows = std::min(page.bandRows, format.height - band.firstRow);
    leavesStripToLibtiff_ = !strips_.begin(*file_, page, strip, format.width, rows);
  }
  if (!leavesStripToLibtiff_) {
    strips_.read(stored);
  } else if (band.isRowByRow) {
    // The file may have changed since it was listed, and libtiff fills a row of its own length.
    file_->checkDecoding(TIFFScanlineSize(tiff) == rowBytes);
    for (int64_t row = 0; row < band.rows; ++row) {
      file_->checkDecoding(TIFFReadScanline(tiff, &stored[row * rowBytes],
                                            static_cast<uint32_t>(band.firstRow + row), plane) > 0);
    }
  } else {
    file_->checkDecoding(TIFFReadEncodedStrip(tiff, strip, stored.data(), std::ssize(stored)) ==
                         std::ssize(stored));
  }
}

void BandDecoder::decodeTiles(const Page& page, const Band& band, Bytes samples) {
  const PixelFormat& format = page.format;
  TIFF* const tiff = file_->handle();
  const int64_t pixelBytes = format.samplesInRow(1) * sizeOf(widening_.type);
  const int64_t storedBytes = format.bytesInRow(page.tileWidth);
  const Bytes tile = stored_.reserve(page.bandRows * storedBytes);
  for (int64_t x = 0; x < format.width; x += page.tileWidth) {
    const uint32_t number =
        TIFFComputeTile(tiff, static_cast<uint32_t>(x), static_cast<uint32_t>(band.firstRow), 0,
                        static_cast<uint16_t>(band.plane));
    if (strips_.begin(*file_, page, number, page.tileWidth, page.bandRows)) {
      strips_.read(tile);
    } else {
      file_->checkDecoding(TIFFReadEncodedTile(tiff, number, tile.data(), std::ssize(tile)) ==
                           std::ssize(tile));
    }
    const int64_t pixels = std::min(page.tileWidth, format.width - x);
    for (int64_t row = 0; row < band.rows; ++row) {
      widenRow(tile.subspan(row * storedBytes),
               samples.subspan((row * format.width + x) * pixelBytes, pixels * pixelBytes));
    }
  }
}

void BandDecoder::widenRow(ConstBytes stored, Bytes samples) const {
  if (widening_.apply) return widening_.apply(stored, samples);
  std::copy_n(stored.begin(), samples.size(), samples.begin());
}

}  // namespace gput::io
