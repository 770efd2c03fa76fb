#include "core/world_grid.h"

#include <algorithm>
#include <cmath>

namespace gput {
namespace {

// Of a voxel. Other programs round their headers to floats.
constexpr double kNegligibleShift = 0.01;

}  // namespace

Header gridAlong(const Header& header, const std::vector<size_t>& axes) {
  Header grid{.type = header.type,
              .space = header.space,
              .spaceDimension = header.spaceDimension,
              .origin = header.origin,
              .spaceUnits = header.spaceUnits};
  for (const size_t axis : axes) grid.axes.push_back(header.axes[axis]);
  return grid;
}

AffineMap indexToSpace(const Header& grid) {
  AffineMap placed{.shift = firstThree(grid.origin)};
  if (std::isnan(length(placed.shift))) placed.shift = {};
  for (size_t i = 0; i < grid.axes.size(); ++i) {
    const Axis& axis = grid.axes[i];
    if (!axis.direction.empty()) {
      placed.columns[i] = firstThree(axis.direction);
      continue;
    }
    const double step =
        (axis.isReversed() ? -1 : 1) * (axis.worldStep() > 0 ? axis.worldStep() : 1);
    placed.columns[i][i] = step;
    if (std::isnan(axis.min)) continue;
    placed.shift[i] = axis.min + (axis.centering == Centering::Node ? 0 : step / 2);
  }
  return placed;
}

double voxelVolume(const Header& grid) {
  const auto [x, y, z] = indexToSpace(grid).columns;
  if (grid.axes.size() == 3) return std::abs(dot(cross(x, y), z));
  return length(grid.axes.size() == 2 ? cross(x, y) : x);
}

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
