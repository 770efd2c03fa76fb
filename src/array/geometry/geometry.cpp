#include "array/geometry/geometry.h"

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "base/error.h"

namespace gput {
namespace {

// In voxels. Other programs round their headers to floats.
constexpr double kNegligibleShift = 0.01;

void replaceDirectionsBySpacings(Header& grid) {
  for (size_t i = 0; i < grid.axes.size(); ++i) {
    Axis& axis = grid.axes[i];
    if (axis.direction.empty()) continue;
    axis.spacing = axis.worldStep();
    axis.unit = unitOf(grid, i);
    axis.direction.clear();
  }
  grid = {.type = grid.type, .axes = std::move(grid.axes)};
}

void convertToFirstUnit(Header& grid) {
  for (size_t i = 1; i < std::min<size_t>(3, grid.spaceUnits.size()); ++i) {
    const double ratio = ratioOfUnits(grid.spaceUnits[i], grid.spaceUnits[0]);
    if (ratio == 1) continue;
    grid.spaceUnits[i] = grid.spaceUnits[0];
    if (i < grid.origin.size()) grid.origin[i] *= ratio;
    for (Axis& axis : grid.axes) {
      if (i < axis.direction.size()) axis.direction[i] *= ratio;
    }
  }
  for (Axis& axis : grid.axes) {
    const double ratio = ratioOfUnits(axis.unit, grid.axes[0].unit);
    if (ratio == 1) continue;
    for (double* const length : {&axis.spacing, &axis.min, &axis.max, &axis.thickness}) {
      *length *= ratio;
    }
    axis.unit = grid.axes[0].unit;
  }
}

AffineMap indexToSpace(const Header& grid) {
  AffineMap placed{.shift = grid.hasOrigin() ? firstThree(grid.origin) : Vector3{}};
  for (size_t i = 0; i < grid.axes.size(); ++i) {
    const Axis& axis = grid.axes[i];
    if (!axis.direction.empty()) {
      placed.columns[i] = firstThree(axis.direction);
      continue;
    }
    const double step =
        (axis.isReversed() ? -1 : 1) * (axis.worldStep() > 0 ? axis.worldStep() : 1);
    placed.columns[i][i] = step;
    if (!std::isnan(axis.min)) placed.shift[i] = axis.min + marginOf(axis) * step;
  }
  return placed;
}

}  // namespace

Geometry::Geometry(const Header& array) : Geometry(array, Axes(array).space) {}

Geometry::Geometry(const Header& array, const std::vector<size_t>& axes)
    : header{.type = array.type,
             .space = array.space,
             .spaceDimension = array.spaceDimension,
             .origin = array.origin,
             .spaceUnits = array.spaceUnits} {
  for (const size_t axis : axes) header.axes.push_back(array.axes[axis]);
  takeFormKeys(array, header);
  isReordered = valueOfKey(array, kReorderedKey).has_value();
  hasUnknownSpace = array.space.empty() && valueOfKey(array, kUnknownSpaceKey);
  const bool isGuessed = valueOfKey(header, kFormCodeKey) == "0" &&
                         valueOfKey(header, kQformCodeKey).value_or("0") == "0";
  convertToFirstUnit(header);
  const auto undirected = std::ranges::count(header.axes, std::vector<double>(), &Axis::direction);
  if (isGuessed || (undirected > 0 && undirected < std::ssize(axes))) {
    replaceDirectionsBySpacings(header);
    convertToFirstUnit(header);
  }
  if (!axes.empty()) unit = shortUnit(unitOf(header, 0));
  if (unit.empty() && namesSides()) unit = "mm";
  toLps = toSpace = indexToSpace(header);
  if (!isOriented()) return;
  auto& [x, y, z] = toLps.columns;
  if (axes.size() < 2) {
    y = length(x) * gput::unit(cross(x[2] == 0 ? Vector3{0, 0, 1} : Vector3{1}, x));
  }
  if (axes.size() < 3) z = std::min(length(x), length(y)) * gput::unit(cross(x, y));
  fromSpace = spaceToLps(header);
  toLps = fromSpace * toLps;
}

bool Geometry::isOriented() const {
  return !header.axes.empty() && !header.axes[0].direction.empty();
}

bool Geometry::namesSides() const { return isOriented() && isAnatomical(header.space); }

bool Geometry::isSheared(double mostCosine) const {
  for (size_t i = 0; i < header.axes.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const bool spansBoth = header.axes[i].size > 1 && header.axes[j].size > 1;
      const double cosine = dot(gput::unit(toSpace.columns[i]), gput::unit(toSpace.columns[j]));
      if (spansBoth && std::abs(cosine) > mostCosine) return true;
    }
  }
  return false;
}

void Geometry::checkForRoundKernel() const {
  // Its width is then off by about half as much.
  constexpr double kMostCosine = 0.1;
  if (!isSheared(kMostCosine)) return;
  throw Error(
      "the axes are sheared, as by a tilted gantry, so a kernel in world units would not be round; "
      "begin with `reslice --upright then`, or give its width in voxels");
}

Vector3 Geometry::sizes() const {
  Vector3 counts{1, 1, 1};
  for (size_t i = 0; i < header.axes.size(); ++i) {
    counts[i] = static_cast<double>(header.axes[i].size);
  }
  return counts;
}

double Geometry::voxelVolume() const {
  const auto hasSpacing = [](const Axis& axis) { return axis.worldStep() > 0; };
  const auto lacksSpacing = [&](const Axis& axis) { return axis.size > 1 && !hasSpacing(axis); };
  if (std::ranges::any_of(header.axes, hasSpacing) &&
      std::ranges::any_of(header.axes, lacksSpacing)) {
    return kUnset;
  }
  const auto [x, y, z] = toSpace.columns;
  if (header.axes.size() == 3) return std::abs(dot(cross(x, y), z));
  return length(header.axes.size() == 2 ? cross(x, y) : x);
}

void Geometry::checkInvertible() const {
  if (header.axes.empty()) throw Error("it has no spatial axis");
  if (!toLps.isInvertible()) {
    throw Error("the space directions lie in one plane; `geometry --axes` sets new ones");
  }
}

// A TIFF often gives only the size of its pixels, and slices a whole centimetre apart would be
// absurd.
Geometry Geometry::withAssumedSpacings() const {
  double finest = kUnset;
  for (const Axis& axis : header.axes) {
    if (!axis.unit.empty() && axis.worldStep() > 0) finest = std::fmin(finest, axis.worldStep());
  }
  if (isOriented() || std::isnan(finest)) return *this;
  Geometry assumed = *this;
  for (Axis& axis : assumed.header.axes) {
    if (!(axis.worldStep() > 0)) axis.spacing = finest;
  }
  assumed.toLps = assumed.toSpace = indexToSpace(assumed.header);
  return assumed;
}

double Geometry::unitRatioTo(const Geometry& other) const { return ratioOfUnits(unit, other.unit); }

Geometry Geometry::seenFrom(const Geometry& other, bool sharesCorner) const {
  if (isOriented() != other.isOriented()) {
    throw Error("the {} has no orientation, and the other has; `geometry --axes` gives it one",
                isOriented() ? "input" : "reference");
  }
  if ((hasUnknownSpace && other.namesSides()) || (namesSides() && other.hasUnknownSpace)) {
    throw Error(
        "one of the two is from a store that does not say whether its coordinates are RAS or LPS; "
        "state that with `basinfo -spc RAS`, or `-spc LPS`");
  }
  Geometry seen = *this;
  const double ratio = unitRatioTo(other);
  if (isOriented()) {
    const AffineMap change = AffineMap::scaling({ratio, ratio, ratio});
    seen.toLps = change * toLps;
    seen.fromSpace = change * fromSpace;
    return seen;
  }
  for (size_t i = 0; i < std::min(header.axes.size(), other.header.axes.size()); ++i) {
    const Axis& own = header.axes[i];
    const Axis& theirs = other.header.axes[i];
    if (isSpaced(i) != other.isSpaced(i) && inNanometres((isSpaced(i) ? own : theirs).unit) > 0) {
      throw Error("only the {} has a spacing on axis {}; `geometry --spacing` gives the other one",
                  isSpaced(i) ? "reference" : "input", i);
    }
    const double step = seen.toLps.columns[i][i] *= isSpaced(i) ? ratio : 1;
    seen.toLps.shift[i] *= ratio;
    if (!sharesCorner || !std::isnan(own.min + theirs.min)) continue;
    const double theirStep = other.toLps.columns[i][i];
    // A crop states where it starts, though the whole does not.
    const double extent = sizes()[i] * step, theirExtent = other.sizes()[i] * theirStep;
    const double offset = seen.toLps.shift[i] - other.toLps.shift[i];
    const bool isPart = std::isnan(own.min) != std::isnan(theirs.min) &&
                        std::abs(extent - theirExtent) > std::min(step, theirStep) / 2 &&
                        std::min(step, theirStep) > 0 && offset > -extent && offset < theirExtent;
    if (isPart) continue;
    // An axis that has been flipped ends at that edge.
    const double edge = other.toLps.shift[i] + std::min(0.0, (other.sizes()[i] - 1) * theirStep) -
                        marginOf(theirs) * std::abs(theirStep);
    seen.toLps.shift[i] =
        edge + marginOf(own) * std::abs(step) - std::min(0.0, (sizes()[i] - 1) * step);
  }
  return seen;
}

std::optional<std::vector<AxisMatch>> Geometry::matchAxes(const Geometry& model) const {
  const size_t count = header.axes.size();
  if (count != model.header.axes.size()) return std::nullopt;
  std::vector<AxisMatch> matches;
  for (size_t wanted = 0; wanted < count; ++wanted) {
    if (!isOriented() || !model.isOriented()) {
      const bool areOpposed =
          header.axes[wanted].isReversed() != model.header.axes[wanted].isReversed();
      const bool areSpaced = isSpaced(wanted) && model.isSpaced(wanted);
      matches.push_back({wanted, areOpposed && areSpaced && isOriented() == model.isOriented()});
      continue;
    }
    for (size_t axis = 0; axis < count && matches.size() == wanted; ++axis) {
      const double cosine =
          dot(gput::unit(toLps.columns[axis]), gput::unit(model.toLps.columns[wanted]));
      const bool isFree = std::ranges::count(matches, axis, &AxisMatch::axis) == 0;
      if (isFree && std::abs(cosine) > 1 - kNegligibleCosine) matches.push_back({axis, cosine < 0});
    }
    if (matches.size() == wanted) return std::nullopt;
  }
  return matches;
}

void Geometry::checkSameOrder(const Geometry& other) const {
  if (isOriented() == other.isOriented() || isReordered == other.isReordered) return;
  throw Error(
      "one of the two was flipped or permuted for an OME-Zarr store, and the other has no "
      "orientation, so their voxels may be in different orders; give that one its grid with `gput "
      "geometry --like` the file that it was made from");
}

bool Geometry::coincidesWith(const Geometry& other) const {
  if (header.shapeText() != other.header.shapeText()) return false;
  const double ratio = unitRatioTo(other);
  const bool areOriented = isOriented() && other.isOriented();
  double shift = areOriented && header.hasOrigin() && other.header.hasOrigin()
                     ? length(ratio * toLps.shift - other.toLps.shift)
                     : 0;
  double voxel = INFINITY;
  for (size_t i = 0; i < header.axes.size(); ++i) {
    const Axis& own = header.axes[i];
    const Axis& theirs = other.header.axes[i];
    voxel = std::fmin(voxel, theirs.worldStep());
    // fmax passes over what is unset.
    const double eachStep =
        std::fmax(areOriented ? length(ratio * toLps.columns[i] - other.toLps.columns[i]) : 0,
                  std::abs(ratio * own.worldStep() - theirs.worldStep()));
    shift += eachStep * static_cast<double>(own.size - 1) +
             std::fmax(0, std::abs(ratio * own.min - theirs.min));
  }
  return !(shift > kNegligibleShift * voxel);
}

}  // namespace gput
