#pragma once

#include <string_view>

#include "array/header.h"

// The key/values in which the fields of a NIfTI header travel. Those that ITK has too have its
// names, which are those of nifti1.h.
namespace gput {

inline constexpr const char* kIntentKey = "intent_code";
inline constexpr const char* kIntentNameKey = "intent_name";
inline constexpr const char* kQformCodeKey = "qform_code";
inline constexpr const char* kUnitsCodeKey = "xyzt_units";

// The repetition time of a volume that is no series, or 0 for a series that states none.
inline constexpr const char* kRepetitionTimeKey = "pixdim[4]";

// Where the two forms differ: the three rows of the map from the sform's world to the qform's.
// Cropping, flipping and resampling leave it as it is.
inline constexpr const char* kQformKey = "nifti_sform_to_qform";

// Followed by a number. The value is the extension's code, a space and its percent-encoded bytes.
inline constexpr std::string_view kExtensionPrefix = "nifti_extension_";

// Whether the intent says what the fifth axis holds.
bool isIntentOfChannels(int64_t intent);

// Whether a key only carries a field of NIfTI's that says nothing of the samples or their places.
bool isIncidentalNiftiKey(std::string_view key);

// Gives `to` the codes and the qform of a header whose grid it takes.
void takeFormKeys(const Header& from, Header& to);

}  // namespace gput
