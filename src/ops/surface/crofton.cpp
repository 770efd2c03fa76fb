#include "ops/surface/crofton.h"

#include <bit>
#include <numbers>

namespace gput::ops {
namespace {

constexpr double kMostRepeats = 16;

// The share of all directions that lies nearest to a class, by the dimension and the axes it spans.
constexpr std::array<std::array<double, 3>, 3> kShares{{
    {1, 0, 0},
    {0.25, 0.5, 0},
    {2 * 0.04577789120476, 4 * 0.03698062787608, 8 * 0.03519563978232},
}};

// A class's number plus 1 has a bit for each axis that it spans.
bool spans(size_t number, size_t axis) { return ((number + 1) >> axis & 1) != 0; }
int axesOf(size_t number) { return std::popcount(number + 1); }
double directionsOf(size_t number) { return 1 << (axesOf(number) - 1); }

}  // namespace

Crofton::Crofton(const Vector3& sizes, const Vector3& spacings) : spacings_(spacings) {
  const auto dimension = std::ranges::count_if(sizes, [](double size) { return size > 1; });
  for (size_t axis = 0; axis < 3; ++axis) voxel_ *= sizes[axis] > 1 ? spacings[axis] : 1;
  std::array<double, DIRECTION_CLASSES> weights{};
  std::array<Vector3, DIRECTION_CLASSES> steps{};
  for (size_t number = 0; number < classes_.size(); ++number) {
    std::vector<size_t> axes;
    for (size_t axis = 0; axis < 3; ++axis) {
      if (spans(number, axis)) axes.push_back(axis);
    }
    if (std::ranges::any_of(axes, [&](size_t axis) { return sizes[axis] == 1; })) continue;
    std::ranges::stable_sort(axes, std::greater(), [&](size_t axis) { return spacings[axis]; });
    Class& own = classes_[number];
    if (axes.size() > 1) {
      own.finer = number - (size_t{1} << axes[0]);
      own.repeats = static_cast<int32_t>(
          std::lround(std::min(kMostRepeats, spacings[axes[0]] / spacings[axes[1]])));
      for (size_t axis = 0; axis < 3; ++axis)
        own.step[axis] = own.repeats * classes_[own.finer].step[axis];
    }
    own.step[axes[0]] = 1;
    for (size_t axis = 0; axis < 3; ++axis) steps[number][axis] = own.step[axis] * spacings[axis];
    weights[number] = kShares[dimension - 1][axes.size() - 1];
  }

  // Where the steps are not quite even, the weights change until no axis is favoured.
  constexpr int kRounds = 50;
  const auto squaresOf = [&](size_t number) {
    const Vector3 along = unit(steps[number]);
    return Vector3{along[0] * along[0], along[1] * along[1], along[2] * along[2]};
  };
  for (int round = 0; round < kRounds; ++round) {
    Vector3 spread{};
    for (size_t number = 0; number < weights.size(); ++number) {
      if (weights[number] > 0) spread = spread + weights[number] * squaresOf(number);
    }
    for (double& moment : spread)
      moment = moment > 0 ? 1 / (static_cast<double>(dimension) * moment) : 0;
    for (size_t number = 0; number < weights.size(); ++number) {
      if (weights[number] > 0) weights[number] *= dot(squaresOf(number), spread);
    }
  }

  // A convex body's area is 4 times its mean shadow, and a perimeter pi times the mean width.
  const double factor = dimension == 3 ? 4 : std::numbers::pi;
  for (size_t number = 0; number < weights.size(); ++number) {
    if (weights[number] == 0) continue;
    classes_[number].areaOfExit =
        factor * weights[number] / directionsOf(number) * voxel_ / length(steps[number]);
  }
}

std::array<int32_t, 3> Crofton::reach() const {
  std::array<int32_t, 3> most{1, 1, 1};
  for (const Class& own : classes_) {
    for (size_t axis = 0; axis < 3; ++axis) most[axis] = std::max(most[axis], own.step[axis]);
  }
  return most;
}

Directions Crofton::directionsIn(const NumberSlab& slab) const {
  Directions directions{};
  // The second half of the 27 neighbours has one of each opposite pair.
  for (int i = 0; i < DIRECTIONS; ++i) {
    const int neighbour = DIRECTIONS + 1 + i;
    const std::array signs{neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
    const int number = std::abs(signs[0]) + 2 * std::abs(signs[1]) + 4 * std::abs(signs[2]) - 1;
    directions.shifts[i] = 8 * number;
    for (size_t axis = 0; axis < 3; ++axis) {
      directions.steps[i] += signs[axis] * classes_[number].step[axis] * slab.strides[axis];
    }
  }
  return directions;
}

// A long step may leap over a thin part. But two mirrored lines cross a surface at least as often
// as the line between them does, so the finer class gives a lower bound.
double Crofton::area(const Exits& exits) const {
  Exits counts{};
  double total = 0;
  for (size_t number = 0; number < classes_.size(); ++number) {
    const Class& own = classes_[number];
    counts[number] = exits[number];
    if (std::ranges::max(own.step) > 1) {
      counts[number] = std::max(counts[number], 2 * int64_t{own.repeats} * counts[own.finer]);
    }
    total += own.areaOfExit * static_cast<double>(counts[number]);
  }
  return std::max(total, areaOfFaces(counts));
}

// The formula gives only 93% of a face that lies along the axes. The voxels' faces give all of it,
// and too much of any other; less what the diagonals show of slanted parts, they are a lower bound.
double Crofton::areaOfFaces(const Exits& counts) const {
  double area = 0;
  for (size_t i = 0; i < 3; ++i) {
    const size_t own = (1 << i) - 1;
    area += 2 * static_cast<double>(counts[own]) * voxel_ / spacings_[i];
    for (size_t j = 0; j < i; ++j) {
      const size_t other = (1 << j) - 1;
      const std::array step = classes_[own + other + 1].step;
      if (step[i] == 0) continue;
      const int64_t slanted =
          2 * (step[i] * counts[own] + step[j] * counts[other]) - counts[own + other + 1];
      area -= static_cast<double>(slanted) * voxel_ /
              std::min(step[i] * spacings_[i], step[j] * spacings_[j]);
    }
  }
  return area;
}

}  // namespace gput::ops
