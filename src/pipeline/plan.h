#pragma once

#include <optional>
#include <vector>

#include "pipeline/chain.h"
#include "pipeline/slab_size.h"

namespace gput::pipeline {

// What becomes of an array's slabs once they are used.
enum class Keeping {
  Drop,   // they are made again if they are needed again
  Hold,   // they stay on the device
  Spool,  // the stream goes to a temporary file first
};

struct Plan {
  SlabSize slabSize;
  std::vector<Keeping> keeping;  // for each link
};

// The part of --memory, or of the default, that one stream may take to read ahead.
int64_t readAheadAllowance(std::optional<int64_t> memory);

// Picks the largest slabs that fit. When none does, the Error says how much memory would do.
Plan makePlan(const Chain& chain, bool writes, const gpu::Device& device,
              std::optional<int64_t> memory);

}  // namespace gput::pipeline
