#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// A count of samples; or, with a unit, a length, an area or a volume.
struct ObjectSize {
  double amount = 0;
  std::string unit;
  int64_t power = 1;
};

enum class Objects {
  NonZero,    // whatever their values
  Separate,   // in a label map, no two labels are joined
  EachLabel,  // it is a label map, whose labels are kept where their components are
};

struct LabelParams {
  // On how many axes at once two neighbours may differ.
  int connectivity = 1;

  ObjectSize leastSize;

  // If set, only so many, numbered by size.
  int64_t largest = 0;

  Objects objects = Objects::NonZero;
  AxisHints hints;
};

// The connected components, as uint. Each channel counts from 1.
Array labelComponents(Graph& graph, Array input, const LabelParams& request);

// Sets the zeros that are not joined to the border by their faces: in a mask to 1, and in a label
// map to the nearest label.
Array fillHoles(Graph& graph, Array input, const AxisHints& hints);

}  // namespace gput::ops
