#pragma once

#include "gpu/device.h"

namespace gput::ops {

// An int on the device, which a kernel sets if it meets a value (NaN) that needs a slower path.
class Flag {
 public:
  explicit Flag(gpu::Device& device) : device_(device), buffer_(lowered()) {}

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }

  // Waits for the queued kernels, clears the flag, and returns whether it was set.
  bool wasRaised() {
    const bool isRaised = gpu::receive<int32_t>(device_.download(buffer_, sizeof(int32_t)))[0] != 0;
    if (isRaised) buffer_ = lowered();
    return isRaised;
  }

 private:
  [[nodiscard]] gpu::Buffer lowered() const { return device_.filled(sizeof(int32_t), 0); }

  gpu::Device& device_;
  gpu::Buffer buffer_;
};

}  // namespace gput::ops
