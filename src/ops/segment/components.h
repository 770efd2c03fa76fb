#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// The size of an object: a count of voxels or, with a unit to this power, a length, area or volume.
struct ObjectSize {
  double amount = 0;
  std::string unit;
  int64_t power = 1;
};

enum class Objects {
  NonZero,    // all non-zero samples are foreground
  Separate,   // the same, but in a label map different labels are never joined
  Labelled,   // the input is a label map, whose labels are never joined
  EachLabel,  // the input is a label map, and the components that are kept keep their labels
};

struct LabelParams {
  // On how many axes two neighbours may differ: in 3-D, 1 for faces, 2 for edges and 3 for corners.
  int connectivity = 1;

  ObjectSize leastSize;

  // If positive, only this many of the largest are kept, numbered by falling size.
  int64_t largest = 0;

  Objects objects = Objects::NonZero;
  AxisHints hints;

  // If not null, a uchar mask of voxels that connect the others, but have no size or number.
  Array holes = nullptr;
};

// Numbers the connected components from 1, as uint, separately in each channel and frame.
Array labelComponents(Graph& graph, Array input, const LabelParams& params);

// Fills the background that is not connected to the border by faces: in a mask with 1, and in a
// label map with the nearest label.
Array fillHoles(Graph& graph, Array input, const AxisHints& hints);

// A uchar mask of the background that non-zero voxels enclose, even at corners, in pieces of at
// most `mostVoxels`. Null if they enclose none. `axes` are those of one volume.
Array findSmallHoles(Graph& graph, Array input, const std::vector<size_t>& axes,
                     int64_t mostVoxels);

}  // namespace gput::ops
