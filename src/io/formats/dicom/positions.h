#pragma once

#include "array/header.h"
#include "io/formats/dicom/frame.h"

// Where a set of parallel frames lies, and whether a regular grid fits them.
namespace gput::io::dicom {

using Frames = std::vector<const Frame*>;

// Groups parallel frames by their position along the normal, in rising order. Frames with no
// position make one group.
std::vector<Frames> groupByPosition(const Frames& frames);

// Returns the distance from each of those groups to the next, along the normal.
std::vector<double> gapsBetween(const std::vector<Frames>& groups);

// A line of evenly spaced slices, from the first group of frames to the last.
class SliceLine {
 public:
  // `steps` is the number of steps between those two groups, which must have positions.
  SliceLine(const std::vector<Frames>& groups, int64_t steps);

  // Returns where a frame lies along the line, in steps from the first slice.
  [[nodiscard]] double indexOf(const Frame& frame) const;

  // True if the frame lies at this index, to within the rounding of its position.
  [[nodiscard]] bool isAt(const Frame& frame, double index) const;

  Plane first;
  Vector3 step;  // not along the normal, if the gantry was tilted

 private:
  Vector3 tolerance_{};
};

// Returns the header of one frame's pixels: its colours and its two axes, with their spacings. If
// `line` is given, it has `slices` along that line too, in LPS.
Header headerOfGrid(const Frame& frame, SampleType type, const SliceLine* line, int64_t slices);

}  // namespace gput::io::dicom
