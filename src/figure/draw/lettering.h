#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gput::figure {

// One line of text, rasterised: `cover` has the coverage of each pixel from 0 to 255, row by row.
struct Lettering {
  // `size` is the font size in pixels. Text wider than `mostWidth` pixels is shortened in the
  // middle. Invalid UTF-8 shows as a replacement mark. Throws Error if a font is missing.
  Lettering(std::string_view text, int64_t size, int64_t mostWidth = INT32_MAX);

  static int64_t heightAt(int64_t size) { return size + size / 3; }

  int64_t width = 0;
  int64_t height;
  std::vector<uint8_t> cover;
};

}  // namespace gput::figure
