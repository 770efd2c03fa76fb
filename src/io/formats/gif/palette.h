#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gput::io {

using Rgb = std::array<uint8_t, 3>;
static_assert(sizeof(Rgb) == 3, "pixels are read straight from samples");

// At most kPaletteSize colours.
using Palette = std::vector<Rgb>;
inline constexpr size_t kPaletteSize = 256;

// 0xRRGGBB.
inline uint32_t packRgb(Rgb colour) { return colour[0] << 16 | colour[1] << 8 | colour[2]; }

// For the weighted mean of some colours.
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

}  // namespace gput::io
