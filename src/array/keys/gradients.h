#pragma once

#include <optional>
#include <span>
#include <vector>

#include "array/geometry/vector3.h"
#include "array/header.h"

// The gradient table of a diffusion scan, independent of how NRRD's DWMRI_ key/values spell it.
namespace gput {

// The most volumes that a table may have, as docs/formats.md states.
inline constexpr int64_t kMostGradients = 100'000;

struct Gradient {
  double bValue = 0;

  // A unit vector in LPS, or along the axes of an array with no orientation. Zero for a volume
  // with no weighting, or with an isotropic one.
  Vector3 direction{};

  // True if a model fit should leave the volume out.
  bool isSkipped = false;
};

// True if two tables are equal, to within the rounding of a text file.
bool areAlike(std::span<const Gradient> some, std::span<const Gradient> others);

// Returns the size of the only non-spatial axis; 1 if there is none, or nullopt if there are more.
std::optional<int64_t> volumeCountOf(const Header& header);

// Returns the gradient of each volume, or nullopt unless the header gives them all.
std::optional<std::vector<Gradient>> gradientsOf(const Header& header);

// Replaces the header's gradients, which it states in the header's own space.
void setGradients(Header& header, std::span<const Gradient> gradients);

bool isGradientKey(const std::pair<std::string, std::string>& entry);
inline void forgetGradients(Header& header) { std::erase_if(header.keyValues, isGradientKey); }

}  // namespace gput
