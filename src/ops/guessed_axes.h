#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// Prints a note if axis 0 is only guessed to be channels. Call it where the result depends on that.
inline void noteGuessedChannels(Graph& graph, const Header& header, const AxisHints& hints) {
  if (!Axes(header, hints).guessesChannels) return;
  graph.note("axis 0 is taken for channels; if it is space, give --channel-axis none");
}

}  // namespace gput::ops
