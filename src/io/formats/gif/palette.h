#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace gput::io {

using Rgb = std::array<uint8_t, 3>;
static_assert(sizeof(Rgb) == 3, "pixels are read straight from samples");

// At most kPaletteSize colours.
using Palette = std::vector<Rgb>;
inline constexpr size_t kPaletteSize = 256;

// Returns 0xRRGGBB.
inline uint32_t packRgb(Rgb colour) { return colour[0] << 16 | colour[1] << 8 | colour[2]; }

// Accumulates the weighted mean of colours.
struct ColourSum {
  int64_t weight = 0;
  std::array<int64_t, 3> sums{};

  void add(Rgb colour, int64_t times) {
    weight += times;
    for (size_t channel = 0; channel < 3; ++channel) sums[channel] += times * colour[channel];
  }

  void add(const ColourSum& other) {
    weight += other.weight;
    for (size_t channel = 0; channel < 3; ++channel) sums[channel] += other.sums[channel];
  }

  [[nodiscard]] Rgb mean() const {
    const auto rounded = [&](int64_t sum) {
      return static_cast<uint8_t>((sum + weight / 2) / weight);
    };
    return {rounded(sums[0]), rounded(sums[1]), rounded(sums[2])};
  }
};

// Counts colours in bounded memory: each has its own bin until there are too many, and then the
// bins widen. The order of the pixels does not change the result.
class ColourHistogram {
 public:
  void add(std::span<const Rgb> pixels);

  // Returns pure black and pure white, if they occur. They are in no bin.
  [[nodiscard]] Palette extremes() const;

  // Returns the bins in order of colour, with their pixel counts as weights.
  [[nodiscard]] std::vector<ColourSum> bins() const;

 private:
  void addRun(Rgb colour, int64_t length);
  void widenBins();

  std::unordered_map<uint32_t, ColourSum> bins_;
  uint32_t keptBits_ = 0xffffff;  // of a packed colour, to make its bin's key
  bool hasBlack_ = false;
  bool hasWhite_ = false;
};

// Returns every colour of the histogram, if they fit. Otherwise returns pure black and white where
// they occur, and the means of clusters of the other colours.
Palette choosePalette(const ColourHistogram& histogram);

}  // namespace gput::io
