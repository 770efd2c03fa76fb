#pragma once

#include <functional>

#include "engine/node.h"

namespace gput::ops {

// Downloads the partial results of a reduction for the host to merge. add() merges the previous
// slab's results, so that the device keeps working meanwhile; flush() merges the last.
class Partials {
 public:
  template <class Value, class Merge>
  void add(gpu::Device& device, const gpu::Buffer& buffer, int64_t count, Merge merge) {
    gpu::Download download = device.download(buffer, count * int64_t{sizeof(Value)});
    flush();
    pending_ = [download = std::move(download), merge] { merge(gpu::receive<Value>(download)); };
  }

  void flush() {
    if (pending_) std::exchange(pending_, nullptr)();
  }

 private:
  std::function<void()> pending_;
};

// Returns a launch for FOR_EACH_SHARED: a few work items on a CPU, and enough to fill a GPU.
inline gpu::LaunchGrid sharedGrid(const gpu::Device& device, int64_t samples,
                                  int64_t groupsInUnit = 4) {
  const int64_t group = device.traits().cpuTraversal ? 1 : 256;
  const int64_t groups =
      std::min(device.info().computeUnits * groupsInUnit, ceilDiv(samples, group * 64));
  return {{groups * group, 1, 1}, {group, 1, 1}};
}

}  // namespace gput::ops
