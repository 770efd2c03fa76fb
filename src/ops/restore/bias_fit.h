#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace gput::ops {

// The voxels of one axis that the fit sees: `count` of them, from `first`, `step` apart.
struct BiasAxis {
  int64_t size = 1;    // of the whole axis, in voxels
  double spacing = 1;  // of its voxels, in any unit that the axes share
  int64_t first = 0;
  int64_t step = 1;
  int64_t count = 1;
};
using BiasLattice = std::array<BiasAxis, 3>;

// Chooses the voxels to fit to. The result depends only on these arguments.
BiasLattice biasLatticeFor(const std::array<int64_t, 3>& sizes,
                           const std::array<double, 3>& spacings);

// The number of evenly spaced points on an axis at which the field is returned. The first and last
// lie on the centres of the first and last voxels.
int64_t biasNodeCount(const BiasLattice& lattice, size_t axis);

// Returns the multiplicative field, up to a factor, at those points, x fastest. Samples that are
// not positive and finite are left out; without `isMasked`, so is the background. Empty if too few
// are left.
std::vector<double> fitBias(std::span<const double> samples, const BiasLattice& lattice,
                            bool isMasked);

}  // namespace gput::ops
