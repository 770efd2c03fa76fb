#pragma once

#include "engine/graph.h"

namespace gput::ops {

struct JoinParams {
  size_t axis = 0;

  // True to join along a new axis inserted at `axis`, even if the arrays have such an axis.
  bool inserts = false;

  // The label, spacing and range that the user gave for the joined axis. Its size is ignored.
  Axis description;
};

// Concatenates arrays as they are stored, as unu does. One with an axis fewer counts as one slice.
Array joinArrays(Graph& graph, std::span<const Array> inputs, const JoinParams& params);

// The same, but first aligns the arrays' axes in world space, and keeps the orientation or
// spacings, segments and gradients that remain true. Throws Error if a label has two names.
Array joinInWorld(Graph& graph, std::span<const Array> inputs, const JoinParams& params);

}  // namespace gput::ops
