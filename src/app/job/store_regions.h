#pragma once

#include "io/store.h"

// How the blocks of a store are divided among tasks, and among passes.
namespace gput::app {

// Returns the boxes of task `number` of `count`: a run of consecutive blocks, with about its share
// of the samples. Each block belongs to one task. A task may have none.
std::vector<Box> shareOf(const Tiling& blocks, int64_t number, int64_t count);

// Cuts boxes of blocks into columns along the last spatial axis, in file order. A column is one
// block wide, or as wide as keeps a row of its chunks within `rowSamples`. If `areShort`, each is
// also only one block long.
std::vector<Box> columnsOf(const io::StoreLayout& layout, const std::vector<Box>& boxes,
                           int64_t rowSamples, bool areShort);

}  // namespace gput::app
