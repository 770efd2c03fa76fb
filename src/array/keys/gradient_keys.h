#pragma once

#include <map>
#include <string>
#include <string_view>

#include "array/header.h"

// NRRD's key/values for a diffusion scan. Each volume has a gradient or a B-matrix; one that is
// left out repeats the one before. The b-value belongs to the strongest weighting.
namespace gput::keys {

inline constexpr const char* kBValueKey = "DWMRI_b-value";
inline constexpr std::string_view kGradientPrefix = "DWMRI_gradient_";
inline constexpr std::string_view kMatrixPrefix = "DWMRI_B-matrix_";
inline constexpr std::string_view kSkipPrefix = "DWMRI_skip_";

// gput's own key, for the b-value of a volume with no direction, such as a scanner's trace image.
inline constexpr std::string_view kIsotropicPrefix = "DWMRI_isotropic_b-value_";

// The values of keys PREFIX0000, PREFIX0001 and so on, by volume number.
using VolumeValues = std::map<int64_t, std::string>;
VolumeValues numberedValues(const Header& header, std::string_view prefix);
void addNumbered(Header& header, std::string_view prefix, int64_t volume, const std::string& value);

// Returns kGradientPrefix if the header has gradients, and otherwise kMatrixPrefix.
std::string_view weightingPrefixOf(const Header& header);

// Returns a number proportional to the b-value of a gradient or B-matrix (xx xy xz yy yz zz).
double weightingOf(const std::string& text);

}  // namespace gput::keys
