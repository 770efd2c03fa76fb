#include "core/world_grid.h"

#include <algorithm>
#include <cmath>

namespace gput {
namespace {

// Of a voxel. Other programs round their headers to floats.
constexpr double kNegligibleShift = 0.01;

}  // namespace

bool gridsDiffer(const Header& a, const Header& b) {
  // Zero where either does not say. A space without a name is taken to be the other's.
  const auto gap = [&](const std::vector<double>& inA, const std::vector<double>& inB) {
    const bool converts = !a.space.empty() && !b.space.empty();
    double squares = 0;
    for (size_t i = 0; i < std::min(inA.size(), inB.size()); ++i) {
      const double sign = converts ? signInLps(a, i) * signInLps(b, i) : 1;
      squares += std::pow(inA[i] - sign * inB[i], 2);
    }
    return std::sqrt(squares);
  };
  double voxel = INFINITY;
  double shift = gap(a.origin, b.origin);
  for (size_t i = 0; i < a.axes.size(); ++i) {
    const Axis& own = a.axes[i];
    const Axis& other = b.axes[i];
    voxel = std::fmin(voxel, own.worldStep());
    // fmax passes over what is unset.
    const double eachStep = std::fmax(gap(own.direction, other.direction),
                                      std::fmax(std::abs(own.worldStep() - other.worldStep()),
                                                std::abs(own.spacing - other.spacing)));
    shift += eachStep * static_cast<double>(own.size - 1) +
             std::fmax(0, std::fmax(std::abs(own.min - other.min), std::abs(own.max - other.max)));
  }
  return shift > kNegligibleShift * voxel;
}

double signInLps(const Header& header, size_t coordinate) {
  const bool isReversed =
      coordinate == 0 ? header.space.starts_with("right-")
                      : coordinate == 1 && header.space.find("-anterior-") != std::string::npos;
  return isReversed ? -1 : 1;
}

}  // namespace gput
