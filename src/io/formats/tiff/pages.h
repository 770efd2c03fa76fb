#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/codec/widening.h"
#include "io/formats/tiff/tags.h"

namespace gput::io {

uint16_t sampleFormatOf(SampleType type);

// What all the pages of a stack have in common.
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

  // As stored, before any compression.
  [[nodiscard]] int64_t bytesInRow(int64_t pixels) const {
    return (samplesInRow(pixels) * bits + 7) / 8;
  }
  [[nodiscard]] int64_t bytesInPage() const { return bytesInRow(width) * height * planes(); }

  // Throws Error for samples that no type holds.
  [[nodiscard]] Widening widening() const;

  // "128x72 of 3 8-bit samples".
  [[nodiscard]] std::string text() const;
};

struct Page {
  PixelFormat format;
  size_t file = 0;  // of its stack
  uint64_t directory = 0;
  int64_t bandRows = 1;   // those of a strip or a tile
  int64_t tileWidth = 0;  // 0 for strips

  // Set when libtiff cannot give a band row by row, as with tiles.
  bool needsWholeBands = false;

  // Set when the samples lie uncompressed in one run, and need no directory.
  std::optional<int64_t> rawStart;
  bool isSwapped = false;

  // A thumbnail, a level of a pyramid or a mask.
  bool isAside = false;

  size_t appearance = 0;  // its hashOfAppearance

  // Why it cannot be read. Empty when it can.
  std::string trouble;
};

struct PageList {
  // Some of its pages, with the tags of the first of them.
  [[nodiscard]] PageList part(std::vector<Page> some) const;
  [[nodiscard]] FirstTags tagsOf(const Page& page) const;

  TiffBytes bytes;
  FirstTags tags;
  std::vector<Page> pages;

  // By page: the descriptions with which tifffile begins each array after the first.
  std::map<size_t, std::string> laterShapes;
};

// Reads every directory, and no samples.
PageList listPages(const TiffBytes& bytes);

}  // namespace gput::io
