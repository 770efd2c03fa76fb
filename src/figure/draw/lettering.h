#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gput::figure {

// One line of text: how much of each pixel it covers, from 0 to 255. No ink lies outside.
struct Lettering {
  // `size` is the font's, in pixels. Text that is wider than `mostWidth` loses its middle. Bytes
  // that are not UTF-8 show as a mark. Throws Error when a font is missing.
  Lettering(std::string_view text, int64_t size, int64_t mostWidth = INT32_MAX);

  static int64_t heightAt(int64_t size) { return size + size / 3; }

  int64_t width = 0;
  int64_t height;
  std::vector<uint8_t> cover;
};

}  // namespace gput::figure
