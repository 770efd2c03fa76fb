#pragma once

#include <functional>
#include <map>

#include "pipeline/stage.h"

namespace gput::pipeline {

// Gives any range of one array as one slab. It makes only the samples that it does not have, so
// the halo that two slabs share is computed once, and a stream is never asked to go back.
class SlabCache {
 public:
  // Makes a slab that holds the first of these samples, and as many more as is convenient.
  using Maker = std::function<Slab(Range wanted)>;

  SlabCache(gpu::Device& device, const Header& header, bool holds, Maker make);

  // A range that runs past either end wraps round. With `afresh`, what it has of the range is
  // made again unless that is all of it.
  Slab get(Range range, bool afresh);

 private:
  Slab pieceAt(Range wanted);

  gpu::Device& device_;
  int64_t total_;
  int64_t sampleBytes_;
  bool holds_;
  Maker make_;
  std::map<int64_t, Slab> pieces_;  // by their end
  Slab last_;
};

}  // namespace gput::pipeline
