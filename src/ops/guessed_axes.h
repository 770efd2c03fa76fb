#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// For a result that depends on which axes are space: tells the user when that is a guess.
inline void noteGuessedChannels(Graph& graph, const Header& header, const AxisHints& hints) {
  if (!Axes(header, hints).guessesChannels) return;
  graph.note("axis 0 is taken for channels; if it is space, give --channel-axis none");
}

}  // namespace gput::ops
