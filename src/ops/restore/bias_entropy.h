#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gput::ops {

struct BiasSample {
  size_t index = 0;   // in the lattice
  size_t group = 0;   // which histogram it belongs to
  double raw = 0;     // the log of its value over the typical value of tissue
  double field = 0;   // the log of the field
  double weight = 1;  // its share of all samples
};

// Blurs each group's histogram of corrected log values with a Gaussian of `bandwidth`. At each
// sample's index, writes the slope and a positive bound on the curvature of the histograms' entropy
// against its log value, with the histograms held still.
void entropySlopes(std::span<const BiasSample> samples, size_t groups, double bandwidth,
                   std::span<double> slopes, std::span<double> curvatures);

}  // namespace gput::ops
