#pragma once

#include <optional>
#include <span>
#include <vector>

#include "array/geometry/vector3.h"
#include "array/header.h"

// What the key/values of a diffusion scan say, apart from how NRRD's convention spells it.
namespace gput {

// Stated in docs/formats.md.
inline constexpr int64_t kMostGradients = 100'000;

struct Gradient {
  double bValue = 0;

  // A unit vector in LPS, or along the axes of an array with no orientation. Zero for a volume
  // with no weighting, or with an isotropic one.
  Vector3 direction{};

  // Set when a fit is to leave the volume out.
  bool isSkipped = false;
};

// To within the rounding of a text file.
bool areAlike(std::span<const Gradient> some, std::span<const Gradient> others);

// The number of volumes: the size of the only axis that is not spatial, or 1 if there is none.
// Unset when there are several.
std::optional<int64_t> volumeCountOf(const Header& header);

// One for each volume. Unset unless the header gives them all.
std::optional<std::vector<Gradient>> gradientsOf(const Header& header);

// States them in the header's own space.
void setGradients(Header& header, std::span<const Gradient> gradients);

void forgetGradients(Header& header);

}  // namespace gput
