#pragma once

#include <fmt/core.h>

#include "engine/node.h"
#include "kernels/convert.h"

namespace gput::ops {

// Finds out what casts to an integer type could not hold.
class CastWatch {
 public:
  // The kernel's argument.
  gpu::Buffer buffer(gpu::Device& device, SampleType type) {
    type_ = type;
    if (!buffer_ && !isFloating(type)) buffer_ = device.filled(sizeof(CastFlags), 0);
    return buffer_;
  }

  CastFlags flags(gpu::Device& device) const {
    if (!buffer_) return {};
    return gpu::receive<CastFlags>(device.download(buffer_, sizeof(CastFlags)))[0];
  }

  [[nodiscard]] std::vector<std::string> notesOn(CastFlags found, std::string_view remedy) const {
    if (found.wrapped == 0) return {};
    return {fmt::format("values that {} cannot hold wrapped round, as in unu; {}", shortName(type_),
                        remedy)};
  }

 private:
  gpu::Buffer buffer_;
  SampleType type_{};
};

}  // namespace gput::ops
