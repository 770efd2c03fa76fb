#include "array/values/colour_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "base/words.h"

namespace gput {
namespace {

constexpr int kByteToLevel = 257;

// The largest difference in red, green or blue, in levels of 255.
int colourGap(const TableColour& a, const TableColour& b) {
  int gap = 0;
  for (size_t i = 0; i < 3; ++i) gap = std::max(gap, std::abs(a.byte(i) - b.byte(i)));
  return gap;
}

}  // namespace

TableColour TableColour::ofBytes(int red, int green, int blue, int alpha) {
  const auto level = [](int byte) { return static_cast<uint16_t>((byte & 255) * kByteToLevel); };
  return {{level(red), level(green), level(blue), level(alpha)}};
}

Vector3 TableColour::shares() const { return {byte(0) / 255.0, byte(1) / 255.0, byte(2) / 255.0}; }

std::string formatColourTable(const ColourTable& table) {
  Words words;
  for (const TableColour& colour : table) {
    const bool isOpaque = colour.levels[3] == TableColour::kFull;
    const bool isWide = isOpaque && std::ranges::any_of(colour.levels, [](uint16_t level) {
                          return level % kByteToLevel != 0;
                        });
    std::string& word = words.emplace_back();
    for (size_t i = 0; i < (isOpaque ? 3 : 4); ++i) {
      word +=
          isWide ? fmt::format("{:04x}", colour.levels[i]) : fmt::format("{:02x}", colour.byte(i));
    }
  }
  return join(words, " ");
}

ColourTable parseColourTable(std::string_view text) {
  ColourTable table;
  for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) {
    if (word.size() != 6 && word.size() != 8 && word.size() != 12) return {};
    if (table.size() == kTableEntries) return {};
    const size_t digits = word.size() == 12 ? 4 : 2;
    TableColour& colour = table.emplace_back();
    for (size_t i = 0; i < word.size() / digits; ++i) {
      const std::string_view part = word.substr(i * digits, digits);
      uint16_t& level = colour.levels[i];
      if (std::from_chars(part.begin(), part.end(), level, 16).ptr != part.end()) return {};
      if (digits == 2) level = static_cast<uint16_t>(level * kByteToLevel);
    }
  }
  return table;
}

ColourTable invertedGreys() { return {TableColour::ofBytes(255, 255, 255), {}}; }

ColourTable stretchedLut(const ColourTable& lut) {
  if (lut.size() == kTableEntries) return lut;
  ColourTable table(kTableEntries);
  for (size_t entry = 0; entry < kTableEntries; ++entry) {
    const double place = static_cast<double>(entry * (lut.size() - 1)) / (kTableEntries - 1);
    const auto before = static_cast<size_t>(place);
    const size_t after = std::min(before + 1, lut.size() - 1);
    const auto byte = [&](size_t i) {
      return static_cast<int>(std::lround(
          std::lerp(lut[before].byte(i), lut[after].byte(i), place - static_cast<double>(before))));
    };
    table[entry] = TableColour::ofBytes(byte(0), byte(1), byte(2));
  }
  return table;
}

// A LUT may mark its lowest and highest values in other colours. The palette of a few classes may
// be filled up with greys, but has jumps among its first entries.
bool isSmooth(const ColourTable& table) {
  constexpr int kLeastJump = 32;
  constexpr size_t kUsualClasses = 32;
  int changes = 0;
  int jumps = 0;
  for (size_t entry = 1; entry < table.size(); ++entry) {
    const int gap = colourGap(table[entry - 1], table[entry]);
    changes += gap > 0 ? 1 : 0;
    if (gap < kLeastJump) continue;
    if (++jumps > 4 || (entry > 1 && entry < kUsualClasses)) return false;
  }
  return changes >= 64;
}

std::optional<TableColour> tintOf(const ColourTable& lut, int tolerance) {
  if (lut.size() < 2) return std::nullopt;
  const ColourTable line = stretchedLut({{}, lut.back()});
  const auto isNear = [&](const TableColour& a, const TableColour& b) {
    return colourGap(a, b) <= tolerance;
  };
  if (!std::ranges::equal(stretchedLut(lut), line, isNear)) return std::nullopt;
  return line.back();
}

bool isPlainGrey(const ColourTable& lut) {
  const std::optional<TableColour> tint = tintOf(lut);
  return tint && colourGap(*tint, TableColour::ofBytes(255, 255, 255)) <= 2;
}

bool hasTransparency(const ColourTable& table) {
  return std::ranges::any_of(table, [](const TableColour& colour) { return colour.byte(3) < 255; });
}

}  // namespace gput
