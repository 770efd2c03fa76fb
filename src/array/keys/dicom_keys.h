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

// True for a radiograph that still has the scanner's values, and so is no label map.
inline bool isDicomRadiograph(const Header& header) {
  const std::optional<std::string> modality = valueOfKey(header, kModalityKey);
  return (modality == "CR" || modality == "DX" || modality == "MG") &&
         valueOfKey(header, kWindowCenterKey);
}

inline bool isDicomSegmentation(const Header& header) {
  return valueOfKey(header, kModalityKey) == "SEG";
}

}  // namespace gput
