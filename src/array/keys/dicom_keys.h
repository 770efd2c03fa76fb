#pragma once

#include "array/keys/keys.h"

// Those key/values of an array from DICOM on which other code depends. Each is named after its
// attribute.
namespace gput {

inline constexpr const char* kModalityKey = "DICOM_Modality";

// These are in the array's own units, and are dropped when an operation changes its values.
inline constexpr const char* kWindowCenterKey = "DICOM_WindowCenter";
inline constexpr const char* kWindowWidthKey = "DICOM_WindowWidth";
inline constexpr const char* kPaddingValueKey = "DICOM_PixelPaddingValue";

inline bool isDicomSegmentation(const Header& header) {
  return valueOfKey(header, kModalityKey) == "SEG";
}

}  // namespace gput
