#pragma once

#include <string>
#include <string_view>

#include "array/header.h"

namespace gput {

// A distance along an axis: "2" in samples, or "1.5mm" in world units.
struct Length {
  double amount = 1;
  std::string unit;

  // A file that names no unit is taken to be in this one, or in millimetres if its space is
  // anatomical. Throws Error when it has no spacing.
  [[nodiscard]] double inSamples(const Header& header, size_t axis) const;

  // As a number in the axis's own unit, even if it has none itself.
  [[nodiscard]] double inUnitOf(const Header& header, size_t axis) const;
};

// Zero for an unknown unit.
double inNanometres(const std::string& unit);

// "um" for "microns", and so on. An unknown unit stays as it is.
std::string shortUnit(const std::string& unit);

// Likewise ns, us, ms, s, min, h or d.
std::string shortTimeUnit(const std::string& unit);

// Zero for an unknown unit.
double inSeconds(const std::string& unit);

// Throws UsageError, also for a negative length.
Length parseLength(std::string_view text);

// The distance between samples. Throws Error when the header gives none.
double spacingOf(const Header& header, size_t axis);

// Empty when the header names none.
const std::string& unitOf(const Header& header, size_t axis);

}  // namespace gput
