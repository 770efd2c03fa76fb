#pragma once

#include <map>
#include <string>
#include <string_view>

#include "array/header.h"

// How NRRD spells a diffusion scan. Each position of the list axis has a gradient or a B-matrix,
// which repeats the one before where it is left out. The b-value is that of the strongest.
namespace gput::keys {

inline constexpr const char* kBValueKey = "DWMRI_b-value";
inline constexpr std::string_view kGradientPrefix = "DWMRI_gradient_";
inline constexpr std::string_view kMatrixPrefix = "DWMRI_B-matrix_";
inline constexpr std::string_view kSkipPrefix = "DWMRI_skip_";

// gput's own, for the b-value of a volume with no direction, such as a scanner's trace image.
inline constexpr std::string_view kIsotropicPrefix = "DWMRI_isotropic_b-value_";

// By the number of their volume.
using VolumeValues = std::map<int64_t, std::string>;
VolumeValues numberedValues(const Header& header, std::string_view prefix);
void addNumbered(Header& header, std::string_view prefix, int64_t volume, const std::string& value);

// That of the gradients, or else of the B-matrices.
std::string_view weightingPrefixOf(const Header& header);

// In proportion to the b-value. A B-matrix is given as xx, xy, xz, yy, yz and zz.
double weightingOf(const std::string& text);

}  // namespace gput::keys
