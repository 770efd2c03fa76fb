#pragma once

#include <functional>

#include "engine/node.h"

namespace gput::ops {

// Partial results that kernels leave for the host to merge. Each is merged one slab late, so that
// the device is never idle meanwhile.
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

// A grid for FOR_EACH_SHARED: few work items on a CPU, and enough to fill a GPU.
inline gpu::Grid sharedGrid(const gpu::Device& device, int64_t samples, int64_t groupsInUnit = 4) {
  const int64_t group = device.traits().cpuTraversal ? 1 : 256;
  const int64_t groups =
      std::min(device.info().computeUnits * groupsInUnit, ceilDiv(samples, group * 64));
  return {{groups * group, 1, 1}, {group, 1, 1}};
}

}  // namespace gput::ops
