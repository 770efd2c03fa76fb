#pragma once

#include <cstdint>

namespace gput::gpu {

// "cpu" or "gpu": for tests, the traversal to take whatever the device is.
inline constexpr const char* kTraversalVariable = "GPUT_TRAVERSAL";

// What plans and kernels adapt to.
struct Traits {
  // Whether a work item takes long runs of wide vectors, not one short one.
  bool cpuTraversal = false;

  // Whether kernels work on host memory in place, so that nothing is transferred.
  bool sharesHostMemory = false;

  int64_t memoryBytes = 0;
  int64_t largestBuffer = 0;
};

}  // namespace gput::gpu
