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

  // Returns component 0 to 3 (red, green, blue or alpha), from 0 to 255.
  [[nodiscard]] int byte(size_t component) const { return levels[component] >> 8; }

  // Returns red, green and blue, from 0 to 1.
  [[nodiscard]] Vector3 shares() const;

  bool operator==(const TableColour&) const = default;

  std::array<uint16_t, 4> levels{0, 0, 0, kFull};
};

using ColourTable = std::vector<TableColour>;

// The size of a full table: an entry for each 8-bit value.
inline constexpr size_t kTableEntries = 256;

// Convert to and from hexadecimal words: RRGGBB, RRGGBBAA or RRRRGGGGBBBB. Other text, or more than
// kTableEntries words, parses as an empty table.
std::string formatColourTable(const ColourTable& table);
ColourTable parseColourTable(std::string_view text);

// The LUT of an image in which zero is white.
ColourTable invertedGreys();

// Resamples a LUT to kTableEntries colours by linear interpolation.
ColourTable stretchedLut(const ColourTable& lut);

// True if neighbouring entries are similar, as in a LUT for intensities, unlike a label palette.
bool isSmooth(const ColourTable& table);

// If a LUT is a linear ramp from black, within `tolerance` of 255 levels, returns its last colour.
std::optional<TableColour> tintOf(const ColourTable& lut, int tolerance = 2);

// True if a LUT is the ordinary ramp from black to white.
bool isPlainGrey(const ColourTable& lut);

bool hasTransparency(const ColourTable& table);

}  // namespace gput
