#include "io/formats/dicom/positions.h"

#include <algorithm>
#include <cmath>

#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {
namespace {

// Positions are decimal text. Returns the unit of the last digit that any has on this coordinate,
// up to a tenth of a millimetre.
double roundingOf(const std::vector<Frames>& groups, size_t coordinate) {
  for (const double scale : {10.0, 100.0, 1000.0}) {
    const auto isRounded = [&](const Frames& group) {
      const double digits = group[0]->plane->position[coordinate] * scale;
      return std::abs(digits - std::round(digits)) < 1e-3;
    };
    if (std::ranges::all_of(groups, isRounded)) return 1 / scale;
  }
  return 0;
}

double depthOf(const Frame& frame, const Vector3& normal) {
  return dot(frame.plane->position, normal);
}

double pixelSizeOf(const Frame& frame) {
  return std::ranges::min(frame.pixelSpacing.value_or(std::array{1.0, 1.0}));
}

}  // namespace

std::vector<Frames> groupByPosition(const Frames& frames) {
  if (!frames[0]->plane) return {frames};
  const Vector3 normal = frames[0]->plane->normal();
  const auto depth = [&](const Frame* frame) { return depthOf(*frame, normal); };
  Frames sorted = frames;
  std::ranges::stable_sort(sorted, {}, depth);
  const double negligible = std::min(0.02, pixelSizeOf(*frames[0]) / 20);
  std::vector<Frames> groups;
  for (const Frame* frame : sorted) {
    if (groups.empty() || depth(frame) - depth(groups.back()[0]) > negligible)
      groups.emplace_back();
    groups.back().push_back(frame);
  }
  return groups;
}

std::vector<double> gapsBetween(const std::vector<Frames>& groups) {
  const Vector3 normal = groups[0][0]->plane->normal();
  std::vector<double> gaps;
  for (size_t i = 1; i < groups.size(); ++i)
    gaps.push_back(depthOf(*groups[i][0], normal) - depthOf(*groups[i - 1][0], normal));
  return gaps;
}

SliceLine::SliceLine(const std::vector<Frames>& groups, int64_t steps)
    : first(*groups[0][0]->plane) {
  const Frame& frame = *groups[0][0];
  if (steps > 0) {
    const Vector3 span = groups.back()[0]->plane->position - first.position;
    for (size_t i = 0; i < 3; ++i) step[i] = span[i] / static_cast<double>(steps);
  } else {
    const double stated = frame.sliceSpacing > 0 ? frame.sliceSpacing : frame.thickness;
    step = (stated > 1e-12 ? stated : 1) * first.normal();
  }
  const double gap = dot(step, first.normal());
  for (size_t i = 0; i < 3; ++i) {
    tolerance_[i] = std::min(roundingOf(groups, i), gap / 5) + std::min(gap / 100, 0.1);
  }
}

double SliceLine::indexOf(const Frame& frame) const {
  const Vector3 normal = first.normal();
  return dot(frame.plane->position - first.position, normal) / dot(step, normal);
}

bool SliceLine::isAt(const Frame& frame, double index) const {
  const Vector3 off = frame.plane->position - (first.position + index * step);
  for (size_t i = 0; i < 3; ++i) {
    if (!(std::abs(off[i]) <= tolerance_[i])) return false;
  }
  return true;
}

Header headerOfGrid(const Frame& frame, SampleType type, const SliceLine* line, int64_t slices) {
  const PixelFormat& format = frame.file->format;
  Header header{.type = type};
  if (!format.isGrey() && !frame.file->segmentation)
    header.axes.push_back({.size = 3, .kind = "RGB-color"});
  const auto addAxis = [&](int64_t size) -> Axis& {
    return header.axes.emplace_back(Axis{.size = size, .kind = "domain"});
  };
  const auto spaced = [](const Vector3& vector) {
    std::vector<double> components(3);
    setFirstThree(components, vector);
    return components;
  };
  for (size_t i = 0; i < 2; ++i) {
    Axis& axis = addAxis(i == 0 ? format.columns : format.rows);
    if (!frame.pixelSpacing && frame.aspect != 1) axis.spacing = i == 0 ? 1 : frame.aspect;
    if (!frame.pixelSpacing) continue;
    const double spacing = (*frame.pixelSpacing)[i];
    if (line != nullptr) {
      axis.direction = spaced(spacing * (i == 0 ? line->first.alongRow : line->first.downColumn));
    } else {
      axis.spacing = spacing;
      axis.unit = "mm";
    }
  }
  if (line == nullptr) return header;
  addAxis(slices).direction = spaced(line->step);
  header.space = "left-posterior-superior";
  header.spaceDimension = 3;
  header.spaceUnits.assign(3, "mm");
  header.origin = spaced(line->first.position);
  return header;
}

}  // namespace gput::io::dicom
