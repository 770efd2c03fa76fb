#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/codec/widening.h"
#include "io/formats/tiff/tags.h"

namespace gput::io {

uint16_t sampleFormatOf(SampleType type);

// The size and sample format of a page, which all the pages of a stack share.
struct PixelFormat {
  int64_t width = 0;
  int64_t height = 0;
  uint16_t samples = 1;
  uint16_t bits = 1;
  uint16_t sampleFormat = SAMPLEFORMAT_UINT;
  bool isPlanar = false;  // each of several samples has a plane of its own

  bool operator==(const PixelFormat&) const = default;

  [[nodiscard]] int64_t planes() const { return isPlanar ? samples : 1; }
  [[nodiscard]] int64_t samplesInRow(int64_t pixels) const { return pixels * samples / planes(); }

  // These count the bytes as stored, before any compression.
  [[nodiscard]] int64_t bytesInRow(int64_t pixels) const {
    return (samplesInRow(pixels) * bits + 7) / 8;
  }
  [[nodiscard]] int64_t bytesInPage() const { return bytesInRow(width) * height * planes(); }

  // Returns the conversion to an array type. Throws Error if there is none.
  [[nodiscard]] Widening widening() const;

  // Returns text such as "128x72 with 3 8-bit samples".
  [[nodiscard]] std::string text() const;
};

// One picture of a TIFF, which one directory (IFD) describes.
struct Page {
  PixelFormat format;
  size_t file = 0;         // 0 for the main file, or else 1 + an index into Stack::otherFiles
  uint64_t directory = 0;  // its byte offset
  int64_t chunkRows = 1;   // the height of a strip or tile
  int64_t tileWidth = 0;   // 0 for strips

  // True if libtiff cannot decode a chunk row by row, as with tiles.
  bool needsWholeChunks = false;

  // The byte offset of the samples, if they are uncompressed and contiguous.
  std::optional<int64_t> rawStart;
  bool isSwapped = false;  // the byte order is not the host's

  bool isAside = false;   // a thumbnail, a level of a pyramid or a transparency mask
  size_t appearance = 0;  // its hashOfAppearance
  std::string trouble;    // why the page cannot be read, or empty

  [[nodiscard]] int64_t chunkWidth() const { return tileWidth > 0 ? tileWidth : format.width; }
};

// All the pages of a file, with the tags of the first.
struct PageList {
  // Returns a list of some of the pages.
  [[nodiscard]] PageList part(std::vector<Page> some) const;
  [[nodiscard]] FirstTags tagsOf(const Page& page) const;

  FileBytes bytes;
  FirstTags tags;
  std::vector<Page> pages;

  // By page: the descriptions with which tifffile begins each array after the first.
  std::map<size_t, std::string> laterShapes;
};

// Reads every directory, and no samples.
PageList listPages(const FileBytes& bytes);

}  // namespace gput::io
