#pragma once

#include <string_view>

#include "array/header.h"

// The key/values that carry the fields of a NIfTI header. Where ITK has a key for a field, gput
// uses the same name, which is that of nifti1.h.
namespace gput {

inline constexpr const char* kIntentKey = "intent_code";
inline constexpr const char* kIntentNameKey = "intent_name";
inline constexpr const char* kQformCodeKey = "qform_code";
inline constexpr const char* kUnitsCodeKey = "xyzt_units";

// The values of kIntentKey for displacements, and for any other vectors.
inline constexpr const char* kDisplacementIntent = "1006";
inline constexpr const char* kVectorIntent = "1007";

// The repetition time of a single volume, or 0 for a series that states none.
inline constexpr const char* kRepetitionTimeKey = "pixdim[4]";

// Present if the sform and qform differ: three rows of the affine map from the sform's world to the
// qform's. Cropping, flipping and resampling do not change it.
inline constexpr const char* kQformKey = "nifti_sform_to_qform";

// A number follows this. The value is the extension's code, a space and its percent-encoded bytes.
inline constexpr std::string_view kExtensionPrefix = "nifti_extension_";

// True if this intent_code means that the fifth axis holds components, as of a vector or colour.
bool isIntentOfChannels(int64_t intent);

// True for the key of a NIfTI field that affects neither the voxels' values nor their positions.
bool isIncidentalNiftiKey(std::string_view key);

// Copies the sform and qform keys of `from` to `to`, for an array that takes on its grid.
void takeFormKeys(const Header& from, Header& to);

}  // namespace gput
