#pragma once

#include <fmt/core.h>

#include "pipeline/stage.h"

namespace gput::cmds {

// Finds out what casts to an integer type could not hold, from the flags of kernels/convert.cl.
class CastWatch {
 public:
  struct Flags {
    int32_t wrapped = 0;
    int32_t metNan = 0;
  };

  // The kernel's argument.
  gpu::Buffer buffer(gpu::Device& device, SampleType type) {
    if (!buffer_ && !isFloating(type)) buffer_ = device.filled(sizeof(Flags), 0);
    return buffer_;
  }

  // Also gives the stage a note of any wrapping.
  Flags conclude(gpu::Device& device, Stage& stage, std::string_view remedy) const {
    if (!buffer_) return {};
    const Flags flags = gpu::receive<Flags>(device.download(buffer_, sizeof(Flags)))[0];
    if (flags.wrapped != 0) {
      stage.notes.push_back(fmt::format("values that {} cannot hold wrapped round, as in unu; {}",
                                        shortName(stage.output.type), remedy));
    }
    return flags;
  }

 private:
  gpu::Buffer buffer_;
};

}  // namespace gput::cmds
