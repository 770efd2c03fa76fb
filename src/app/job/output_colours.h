#pragma once

#include "engine/graph.h"
#include "io/formats/table.h"

// Here a format may be null, while it depends on the arrays.
namespace gput::app {

bool holdsPalette(const io::Format* format);

// The array as the format must have it to look right. Where that cannot say that samples are CMYK,
// or are shown through a table, they become the colours themselves.
Array withColoursFor(const io::Format* format, Graph& graph, Array array);

}  // namespace gput::app
