#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/geometry/vector3.h"

namespace gput {

// An entry of a palette or a lookup table (LUT), with the 16 bits that TIFF gives each component.
struct TableColour {
  static constexpr uint16_t kFull = 65535;

  static TableColour ofBytes(int red, int green, int blue, int alpha = 255);

  // Red, green, blue or alpha, from 0 to 255.
  [[nodiscard]] int byte(size_t component) const { return levels[component] >> 8; }

  // Red, green and blue, from 0 to 1.
  [[nodiscard]] Vector3 shares() const;

  bool operator==(const TableColour&) const = default;

  std::array<uint16_t, 4> levels{0, 0, 0, kFull};
};

using ColourTable = std::vector<TableColour>;

// One for each value of a uchar.
inline constexpr size_t kTableEntries = 256;

// Words of RRGGBB, RRGGBBAA or RRRRGGGGBBBB in hexadecimal. Any other text, or more than
// kTableEntries words, gives an empty table.
std::string formatColourTable(const ColourTable& table);
ColourTable parseColourTable(std::string_view text);

// The LUT of an image in which zero is white.
ColourTable invertedGreys();

// kTableEntries colours, which run evenly through those of a LUT.
ColourTable stretchedLut(const ColourTable& lut);

// Whether neighbouring values have similar colours, as in a LUT for intensities. In the palette of
// a mask or a photograph they do not.
bool isSmooth(const ColourTable& table);

// The colour to which a LUT rises from black in a straight line, within `tolerance` levels of 255.
std::optional<TableColour> tintOf(const ColourTable& lut, int tolerance = 2);

// Whether a LUT shows values as any program would without it.
bool isPlainGrey(const ColourTable& lut);

bool hasTransparency(const ColourTable& table);

}  // namespace gput
