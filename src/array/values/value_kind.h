#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "array/header.h"

namespace gput {

// What the samples of an array stand for.
enum class ValueKind {
  Intensity,  // also when the header does not say
  Mask,       // inside or outside
  Labels,     // each number names a thing, so that none lies between two others
  Vector,
  Tensor,
};

// gput's own mark, "mask" or "labels". It travels as a key/value, and so survives pipes.
inline constexpr const char* kValueKindKey = "gput_values";

// Its mark on floats that hold fractions of a picture's type, "uchar" or "ushort".
inline constexpr const char* kWidenedKey = "gput_widened_from";

// As the header declares it: by that mark, by the keys of Slicer, MITK or NIfTI, or by its axes.
ValueKind valueKindOf(const Header& header);

// One of Slicer's, whose samples are shares of a voxel.
bool isFractionalLabelMap(const Header& header);

inline bool isLabelMap(const Header& header) { return valueKindOf(header) == ValueKind::Labels; }

inline bool isMaskOrLabels(const Header& header) {
  return isLabelMap(header) || valueKindOf(header) == ValueKind::Mask;
}

// Declares a mask or a label map, unless the header does so already.
void markValues(Header& header, ValueKind kind);

// Does nothing for a type that no picture has.
void markWidened(Header& header, SampleType from);
std::optional<SampleType> widenedFrom(const Header& header);

// Whether a key/value is a mark of a mask or a label map: gput's, MITK's or NIfTI's.
bool isLabelMark(std::string_view key, std::string_view value);

}  // namespace gput
