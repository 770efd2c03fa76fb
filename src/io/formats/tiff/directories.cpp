#include "io/formats/tiff/directories.h"

#include <algorithm>
#include <cmath>

#include "base/lazy_library.h"
#include "base/range.h"
#include "io/codec/byte_order.h"

namespace gput::io {
namespace {

// Returns the best continued-fraction approximation whose two parts fit in 32 bits.
std::vector<int64_t> rationalNear(double number) {
  constexpr double kMost = UINT32_MAX;
  std::array<double, 2> before{0, 1};
  std::array<double, 2> best{1, 0};
  number = std::clamp(number, 1 / kMost, kMost);
  for (double rest = number; best[1] == 0 || std::abs(best[0] / best[1] / number - 1) > 1e-15;) {
    const double whole = std::floor(rest);
    const std::array next{whole * best[0] + before[0], whole * best[1] + before[1]};
    if (!(std::max(next[0], next[1]) <= kMost)) break;
    before = std::exchange(best, next);
    rest = 1 / (rest - whole);
  }
  return {std::llround(best[0]), std::llround(best[1])};
}

int64_t endOfStrip(const Directories& tiff, int64_t strip) {
  if (strip < 0) return Directories::kFirstStrip;
  if (tiff.isDeflated) return tiff.stripEnds[strip];
  return Directories::kFirstStrip + (strip + 1) * tiff.format.bytesInPage();
}

int64_t stripsInPage(const Directories& tiff) {
  return ceilDiv(tiff.format.height, tiff.rowsInStrip);
}

int64_t endOfStrips(const Directories& tiff) {
  return endOfStrip(tiff, tiff.pageCount * stripsInPage(tiff) - 1);
}

std::vector<TiffTag> tagsOfPage(const Directories& tiff, int64_t page, bool isBig) {
  const PixelFormat& format = tiff.format;
  const TIFFDataType offsetType = isBig ? TIFF_LONG8 : TIFF_LONG;
  TiffTag offsets{TIFFTAG_STRIPOFFSETS, offsetType};
  TiffTag counts{TIFFTAG_STRIPBYTECOUNTS, offsetType};
  for (int64_t strip = page * stripsInPage(tiff); strip < (page + 1) * stripsInPage(tiff);
       ++strip) {
    offsets.values.push_back(endOfStrip(tiff, strip - 1));
    counts.values.push_back(endOfStrip(tiff, strip) - offsets.values.back());
  }
  const auto forEachSample = [&](int64_t value) { return std::vector(format.samples, value); };
  std::vector<int64_t> description;
  if (page == 0) std::ranges::copy(tiff.description + '\0', std::back_inserter(description));
  std::vector<TiffTag> tags{{TIFFTAG_IMAGEWIDTH, TIFF_LONG, {format.width}},
                            {TIFFTAG_IMAGELENGTH, TIFF_LONG, {format.height}},
                            {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, forEachSample(format.bits)},
                            {TIFFTAG_COMPRESSION,
                             TIFF_SHORT,
                             {tiff.isDeflated ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE}},
                            {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, {tiff.photometric}},
                            {TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description},
                            offsets,
                            {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, {format.samples}},
                            {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, {tiff.rowsInStrip}},
                            counts,
                            {TIFFTAG_XRESOLUTION, TIFF_RATIONAL, rationalNear(tiff.resolution[0])},
                            {TIFFTAG_YRESOLUTION, TIFF_RATIONAL, rationalNear(tiff.resolution[1])},
                            {TIFFTAG_PLANARCONFIG, TIFF_SHORT, {PLANARCONFIG_CONTIG}},
                            {TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, {tiff.resolutionUnit}},
                            {TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, forEachSample(format.sampleFormat)}};
  std::ranges::copy(tiff.pageTags, std::back_inserter(tags));
  if (page == 0) std::ranges::copy(tiff.firstPageTags, std::back_inserter(tags));
  std::ranges::sort(tags, {}, &TiffTag::number);
  std::erase_if(tags, [](const TiffTag& tag) { return tag.values.empty(); });
  return tags;
}

// Returns a directory followed by its out-of-line values, padded to an even length.
std::string encodeDirectory(const Directories& tiff, int64_t page, int64_t place, bool isBig) {
  const auto word = [&](int64_t value, int64_t bytes) {
    return wordOf(value, bytes, tiff.byteOrder);
  };
  lazy::tiff.load();
  const std::vector<TiffTag> tags = tagsOfPage(tiff, page, isBig);
  const int64_t offsetBytes = isBig ? 8 : 4;
  std::string entries = word(std::ssize(tags), isBig ? 8 : 2);
  const int64_t placeOfValues =
      place + std::ssize(entries) + std::ssize(tags) * (4 + 2 * offsetBytes) + offsetBytes;
  std::string longValues;
  for (const TiffTag& tag : tags) {
    const int parts = tag.type == TIFF_RATIONAL ? 2 : 1;
    std::string values;
    for (const int64_t value : tag.values) values += word(value, TIFFDataWidth(tag.type) / parts);
    entries +=
        word(tag.number, 2) + word(tag.type, 2) + word(std::ssize(tag.values) / parts, offsetBytes);
    const bool fits = std::ssize(values) <= offsetBytes;
    values.resize(fits ? offsetBytes : roundUp(std::ssize(values), 2));
    entries += fits ? values : word(placeOfValues + std::ssize(longValues), offsetBytes);
    if (!fits) longValues += values;
  }
  const bool isLast = page + 1 == tiff.pageCount;
  return entries + word(isLast ? 0 : placeOfValues + std::ssize(longValues), offsetBytes) +
         longValues;
}

int64_t firstDirectory(const Directories& tiff) { return roundUp(endOfStrips(tiff), 2); }

// All directories after the first have the same length.
bool needsBigTiff(const Directories& tiff) {
  const auto lengthOf = [&](int64_t page) {
    return std::ssize(encodeDirectory(tiff, page, 0, false));
  };
  return firstDirectory(tiff) + lengthOf(0) + (tiff.pageCount - 1) * lengthOf(tiff.pageCount - 1) >
         UINT32_MAX;
}

}  // namespace

TiffTag rationalTag(uint16_t number, std::span<const double> values) {
  TiffTag tag{number, TIFF_RATIONAL};
  for (const double value : values) {
    std::ranges::copy(value > 0 ? rationalNear(value) : std::vector<int64_t>{0, 1},
                      std::back_inserter(tag.values));
  }
  return tag;
}

std::string Directories::start() const {
  const auto word = [&](int64_t value, int64_t bytes) { return wordOf(value, bytes, byteOrder); };
  std::string text = byteOrder == std::endian::big ? "MM" : "II";
  text += needsBigTiff(*this)
              ? word(TIFF_VERSION_BIG, 2) + word(8, 2) + word(0, 2) + word(firstDirectory(*this), 8)
              : word(TIFF_VERSION_CLASSIC, 2) + word(firstDirectory(*this), 4);
  text.resize(kFirstStrip);
  return text;
}

void Directories::writeRest(const std::function<void(ConstBytes)>& write) const {
  const bool isBig = needsBigTiff(*this);
  int64_t place = firstDirectory(*this);
  write(bytesOf(std::string(place - endOfStrips(*this), '\0')));
  for (int64_t page = 0; page < pageCount; ++page) {
    const std::string directory = encodeDirectory(*this, page, place, isBig);
    write(bytesOf(directory));
    place += std::ssize(directory);
  }
}

}  // namespace gput::io
