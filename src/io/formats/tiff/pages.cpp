#include "io/formats/tiff/pages.h"

#include <algorithm>

#include "base/range.h"
#include "base/text.h"
#include "base/words.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

PixelFormat pixelFormatOf(const TiffFile& file) {
  PixelFormat format{.width = file.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                     .height = file.field<uint32_t>(TIFFTAG_IMAGELENGTH),
                     .samples = file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
                     .bits = file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
                     .sampleFormat = file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)};
  if (format.sampleFormat == SAMPLEFORMAT_VOID) format.sampleFormat = SAMPLEFORMAT_UINT;
  format.isPlanar =
      format.samples > 1 && file.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  return format;
}

bool isMarkedAside(const TiffFile& file) {
  return (file.field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

void checkDecodable(const TiffFile& file, const Page& page) {
  const PixelFormat& format = page.format;
  const auto compression = file.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(compression) == 0) {
    throw Error("libtiff cannot decode compression {}; Bio-Formats' `bfconvert` may convert it",
                compression);
  }
  if (file.field<uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1) {
    throw Error("pages with a depth of their own (ImageDepth) are not supported");
  }
  const int64_t rowBytes =
      format.samplesInRow(std::max(format.width, page.tileWidth)) * sizeOf(format.widening().type);
  if (rowBytes == 0 || format.height == 0 || page.chunkRows == 0) throw Error("it has no pixels");
  if (std::max(format.width, format.height) > kMaxTiffSide ||
      rowBytes > kMaxTiffRowBytes / (page.needsWholeChunks ? page.chunkRows : 1)) {
    throw Error("{} is over the limit of {} pixels a side, or of {} for a row of pixels or tiles",
                format.text(), kMaxTiffSide, formatByteSize(kMaxTiffRowBytes));
  }
  const uint64_t decodedBytes =
      page.tileWidth > 0 ? TIFFTileSize64(file.handle()) : TIFFStripSize64(file.handle());
  if (decodedBytes !=
      static_cast<uint64_t>(page.chunkRows * format.bytesInRow(page.chunkWidth()))) {
    throw Error("subsampled colours are supported only with JPEG compression of the newer kind");
  }
}

// Returns Page::rawStart, and checks that each strip or tile lies in the file.
std::optional<int64_t> findRawStart(const TiffFile& file, const Page& page) {
  TIFF* const tiff = file.handle();
  const PixelFormat& format = page.format;
  const bool isRaw =
      file.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  bool isOneRun =
      isRaw && page.tileWidth == 0 && file.field<uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB;
  const auto size = static_cast<uint64_t>(file.bytes().size);
  const uint64_t start = TIFFGetStrileOffset(tiff, 0);
  uint64_t end = start;
  const int64_t stripsInPlane = ceilDiv(format.height, page.chunkRows);
  const uint32_t count = page.tileWidth > 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (uint32_t piece = 0; piece < count; ++piece) {
    const uint64_t offset = TIFFGetStrileOffset(tiff, piece);
    uint64_t bytes = TIFFGetStrileByteCount(tiff, piece);
    if (offset == 0 || bytes == 0) throw Error("some of its pixels were never written");
    if (isRaw && page.tileWidth == 0) {
      const int64_t rowsLeft = format.height - piece % stripsInPlane * page.chunkRows;
      bytes = std::min(page.chunkRows, rowsLeft) * format.bytesInRow(format.width);
    }
    if (offset > size || bytes > size - offset) {
      throw Error("its pixels lie past the end of the file, which is truncated");
    }
    isOneRun &= offset == end;
    end = offset + bytes;
  }
  return isOneRun ? std::optional(static_cast<int64_t>(start)) : std::nullopt;
}

Page pageOf(const TiffFile& file) {
  TIFF* const tiff = file.handle();
  Page page{.format = pixelFormatOf(file),
            .directory = TIFFCurrentDirOffset(tiff),
            .isSwapped = TIFFIsByteSwapped(tiff) != 0,
            .isAside = isMarkedAside(file),
            .appearance = hashOfAppearance(file)};
  if (TIFFIsTiled(tiff) != 0) {
    page.tileWidth = file.field<uint32_t>(TIFFTAG_TILEWIDTH);
    page.chunkRows = file.field<uint32_t>(TIFFTAG_TILELENGTH);
  } else {
    page.chunkRows =
        std::min<int64_t>(file.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), page.format.height);
  }
  page.needsWholeChunks =
      page.tileWidth > 0 || file.field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JBIG;
  try {
    checkDecodable(file, page);
    page.rawStart = findRawStart(file, page);
  } catch (const Error& error) {
    page.trouble = error.what();
  }
  return page;
}

// True if the page's SubIFDs hold a full-size picture, and not only a pyramid's smaller levels.
bool hasFullPicturesBelow(const TiffFile& file, const Page& page) {
  uint16_t count = 0;
  uint64_t* offsets = nullptr;
  if (TIFFGetField(file.handle(), TIFFTAG_SUBIFD, &count, &offsets) == 0) return false;
  TiffFile below(file.bytes());
  return std::any_of(offsets, offsets + count, [&](uint64_t offset) {
    if (offset == 0) return false;
    below.seekDirectory(offset);
    return !isMarkedAside(below) && pixelFormatOf(below).width >= page.format.width;
  });
}

// Some programs mark full-size pages as reduced, so the mark counts only if the format differs.
void settleAsides(std::vector<Page>& pages) {
  const auto main = std::ranges::find(pages, false, &Page::isAside);
  const PixelFormat format = (main != pages.end() ? *main : pages[0]).format;
  for (Page& page : pages) page.isAside &= page.format != format;
}

}  // namespace

uint16_t sampleFormatOf(SampleType type) {
  if (isFloating(type)) return SAMPLEFORMAT_IEEEFP;
  return lowestValue(type) < 0 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

Widening PixelFormat::widening() const {
  if (sampleFormat == SAMPLEFORMAT_COMPLEXINT || sampleFormat == SAMPLEFORMAT_COMPLEXIEEEFP) {
    refuseComplexSamples();
  }
  for (const SampleType type : kSampleTypes) {
    if (8 * sizeOf(type) == bits && sampleFormatOf(type) == sampleFormat) return storedAs(type);
  }
  if (sampleFormat == SAMPLEFORMAT_IEEEFP && bits == 16) return fromHalfFloats();
  // libtiff takes 24 bits for a word with a byte order.
  if (sampleFormat == SAMPLEFORMAT_UINT && bits > 0 && bits < 32 && bits != 24) {
    return fromPackedBits(bits);
  }
  throw Error("{}-bit {} samples are not supported", bits,
              sampleFormat == SAMPLEFORMAT_IEEEFP ? "floating-point"
              : sampleFormat == SAMPLEFORMAT_INT  ? "signed"
                                                  : "unsigned");
}

std::string PixelFormat::text() const {
  return fmt::format("{}x{} with {}", width, height,
                     counted(samples, fmt::format("{}-bit sample", bits)));
}

PageList PageList::part(std::vector<Page> some) const {
  FirstTags own = tagsOf(some[0]);
  return {.bytes = bytes, .tags = std::move(own), .pages = std::move(some)};
}

FirstTags PageList::tagsOf(const Page& page) const {
  if (page.file != 0 || page.directory == pages[0].directory || !bytes.file) return tags;
  TiffFile file(bytes);
  file.seekDirectory(page.directory);
  return firstTagsOf(file);
}

PageList listPages(const FileBytes& bytes) {
  PageList list{bytes};
  size_t shapeBytes = 0;
  TiffFile file(bytes);
  while (file.nextDirectory()) {
    if (std::ssize(list.pages) == kMaxTiffPages) {
      throw Error("the TIFF is over the limit of {} pages", kMaxTiffPages);
    }
    Page& page = list.pages.emplace_back(pageOf(file));
    const std::string_view text = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    if (list.pages.size() > 1 && text.starts_with('{') && text.find("\"shape\"") != kNowhere) {
      if ((shapeBytes += text.size()) > kMaxTiffDescriptionBytes) {
        throw Error("the descriptions are over the limit of {}",
                    formatByteSize(kMaxTiffDescriptionBytes));
      }
      list.laterShapes[list.pages.size() - 1] = text;
    }
    if (list.pages.size() > 1) continue;
    list.tags = firstTagsOf(file);
    if (hasFullPicturesBelow(file, page)) {
      page.trouble = "pictures in SubIFDs, as raw photographs have, are not supported";
    }
  }
  settleAsides(list.pages);
  return list;
}

}  // namespace gput::io
