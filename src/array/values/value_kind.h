#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "array/header.h"

namespace gput {

// What the samples of an array stand for.
enum class ValueKind {
  Intensity,  // also when the header does not say
  Mask,       // two values: inside and outside
  Labels,     // each number names a region, so values must not be interpolated
  Vector,
  Tensor,
};

// The key/value with which gput marks an array as "mask" or "labels", also through pipes.
inline constexpr const char* kValueKindKey = "gput_values";

// The key/value on a float array that was computed from a "uchar" or "ushort" image, naming that.
inline constexpr const char* kWidenedKey = "gput_widened_from";

// Returns what the header declares: by kValueKindKey, keys of Slicer, MITK or NIfTI, or axis kinds.
ValueKind valueKindOf(const Header& header);

// True for Slicer's fractional label map, whose values are the fraction of a voxel that is inside.
bool isFractionalLabelMap(const Header& header);

inline bool isLabelMap(const Header& header) { return valueKindOf(header) == ValueKind::Labels; }

inline bool isMaskOrLabels(const Header& header) {
  return isLabelMap(header) || valueKindOf(header) == ValueKind::Mask;
}

// Marks the array as a mask or a label map, unless the header says so already.
void markValues(Header& header, ValueKind kind);

// Set and get kWidenedKey. For a type other than uchar and ushort, the key is removed.
void markWidened(Header& header, SampleType from);
std::optional<SampleType> widenedFrom(const Header& header);

// True if this key/value marks a mask or a label map, in gput's, MITK's or NIfTI's way.
bool isLabelMark(std::string_view key, std::string_view value);

}  // namespace gput
