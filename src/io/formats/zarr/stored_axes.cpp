#include "io/formats/zarr/stored_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/measurement_frame.h"

namespace gput::io::zarr {
namespace {

// True if no voxel is over a hundredth of its size from where an upright grid would have it.
bool isUpright(const Geometry& grid, const std::vector<Side>& sides) {
  Vector3 drift{};
  double finest = INFINITY;
  for (size_t i = 0; i < sides.size(); ++i) {
    const Vector3& step = grid.toSpace.columns[i];
    finest = std::min(finest, length(step));
    for (size_t c = 0; c < 3; ++c)
      drift[c] += c == sides[i].coordinate ? 0 : std::abs(step[c]) * (grid.sizes()[i] - 1);
  }
  return length(drift) <= 0.01 * finest;
}

// Components in a measurement frame of their own mean nothing without it.
std::string keptKindOf(const Header& header, size_t number) {
  const Axis& axis = header.axes[number];
  if (isBarePhotograph(header)) return "RGB-color";
  const bool isPlain = axis.kind == "list" || axis.kind == "domain" || axis.kind == "space";
  return isPlain || hasOwnFrame(header) ? "" : axis.kind;
}

}  // namespace

bool hasOwnFrame(const Header& header) { return measurementFrameOf(header) != AffineMap(); }

StoredAxes::StoredAxes(const Header& header) {
  const Axes roles(header);
  spatialCount = roles.space.size();
  const auto isSingle = [&](size_t axis) { return header.axes[axis].size == 1; };
  std::vector<size_t> channels = roles.channels;
  std::vector<size_t> series = roles.series;
  std::erase_if(channels, isSingle);
  std::erase_if(series, isSingle);
  if (channels.empty() && series.size() == 2) {
    std::ranges::stable_sort(series, {},
                             [&](size_t a) { return roles.roles[a] != AxisRole::List; });
    channels = {series[0]};
    series = {series[1]};
  }
  if (spatialCount < 2 || channels.size() > 1 || series.size() > 1) {
    refusal = fmt::format(
        "OME-Zarr holds two or three axes of space, channels and time, not {}; write a .nrrd",
        header.shapeText());
    return;
  }
  if (const Geometry grid(header, roles.space); grid.isOriented()) {
    placeOriented(grid, roles.space);
  } else {
    for (size_t i = 0; i < spatialCount; ++i) add("xyz"[i], roles.space[i], grid.header.axes[i]);
  }
  if (!channels.empty()) {
    const Axis& axis = header.axes[channels[0]];
    add('c', channels[0], {.size = axis.size, .kind = keptKindOf(header, channels[0])});
  }
  if (!series.empty()) add('t', series[0], header.axes[series[0]]);
  std::ranges::copy_if(roles.others, std::back_inserter(order), isSingle);
}

Axis StoredAxes::channels() const {
  const auto found = std::ranges::find(axes, 'c', &StoredAxis::name);
  return found != axes.end() ? found->axis : Axis();
}

void StoredAxes::placeOriented(const Geometry& grid, const std::vector<size_t>& space) {
  if (!grid.toLps.isInvertible()) {
    refusal = "the space directions lie in one plane; `geometry --axes` sets new ones";
    return;
  }
  const std::vector<Side> sides = nearestSides(grid.toLps, space.size());
  if (!isUpright(grid, sides)) {
    refusal =
        "OME-Zarr cannot hold a rotated or sheared grid; add `then reslice --upright`, or write a "
        ".nrrd";
    return;
  }
  for (size_t coordinate = 0; coordinate < 3; ++coordinate) {
    const size_t i = std::ranges::find(sides, coordinate, &Side::coordinate) - sides.begin();
    if (i == sides.size()) continue;
    const double step = grid.toSpace.columns[i][coordinate];
    if (step < 0) flips.push_back(space[i]);
    order.push_back(space[i]);
    axes.push_back({"xyz"[axes.size()], grid.header.axes[i], length(grid.toSpace.columns[i]),
                    grid.toSpace.shift[coordinate], grid.unit});
    axes.back().coordinate = coordinate;
    if (grid.namesSides()) axes.back().side = sides[i];
  }
}

void StoredAxes::add(char name, size_t number, const Axis& axis) {
  StoredAxis stored{name, axis};
  if (axis.worldStep() > 0) {
    stored.scale = axis.isReversed() ? -axis.worldStep() : axis.worldStep();
    stored.unit = axis.unit;
    if (!std::isnan(axis.min))
      stored.shift = axis.min + (axis.centering == Centering::Node ? 0 : stored.scale / 2);
  }
  order.push_back(number);
  axes.push_back(std::move(stored));
}

}  // namespace gput::io::zarr
