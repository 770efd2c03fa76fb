#pragma once

#include <string>
#include <string_view>

#include "array/header.h"

namespace gput {

// A distance as the user types it: "2" in voxels, where `unit` is "", or "1.5mm" in world units.
struct Length {
  double amount = 1;
  std::string unit;

  // Converts it to voxels along an axis. A header with no unit is taken to be in `unit`, or in
  // millimetres if its space is anatomical. Throws Error if that needs a spacing and there is none.
  [[nodiscard]] double inSamples(const Header& header, size_t axis) const;

  // Converts it to the axis's unit. If this length has no unit, returns `amount` as it is.
  [[nodiscard]] double inUnitOf(const Header& header, size_t axis) const;
};

// Returns the size of a unit of length, such as "mm" or "microns", or 0 if it is unknown.
double inNanometres(const std::string& unit);

// Return the usual abbreviation, as "um" for "microns" or "ms" for "msec", or else the same text.
std::string shortUnit(const std::string& unit);

std::string shortTimeUnit(const std::string& unit);

// Returns the size of a unit of time, or 0 if it is unknown.
double inSeconds(const std::string& unit);
// Returns the factor from one unit of length to another, or 1 if either is unknown.
double ratioOfUnits(const std::string& from, const std::string& to);

// Parses "2" or "1.5mm". Throws UsageError for other text, or a negative length.
Length parseLength(std::string_view text);

// Returns the voxel spacing along an axis. Throws Error if the header gives none.
double spacingOf(const Header& header, size_t axis);

// Returns the unit of that spacing, or "" if the header names none.
const std::string& unitOf(const Header& header, size_t axis);

}  // namespace gput
