#pragma once

#include "io/formats/gif/palette.h"

namespace gput::io {

// Finds the index of the palette's nearest colour, or the first of several.
class NearestColour {
 public:
  explicit NearestColour(Palette palette);

  uint8_t operator()(Rgb colour) {
    const uint32_t packed = packRgb(colour);
    uint32_t& known = cache_[packed * kGoldenHash >> (32 - kCacheBits)];
    if (known >> 8 != packed) known = packed << 8 | search(colour);
    return static_cast<uint8_t>(known);
  }

 private:
  static constexpr int kCacheBits = 16;
  static constexpr uint32_t kGoldenHash = 0x9e3779b1;
  static constexpr int kCellSide = 16;
  static constexpr size_t kCellsAcross = 256 / kCellSide;

  uint8_t search(Rgb colour);
  [[nodiscard]] std::vector<uint8_t> candidatesAround(Rgb colour) const;

  Palette palette_;

  // For each cell of the colour cube, the indices that can be nearest in it. Empty until needed.
  std::vector<std::vector<uint8_t>> candidates_;

  // Each entry is 0xRRGGBBII: a colour, and its palette index.
  std::vector<uint32_t> cache_;
};

}  // namespace gput::io
