#pragma once

#include <cstdint>
#include <optional>

#include "gpu/traits.h"

namespace gput::engine {

// How --memory, or its default, is shared out.
class Budget {
 public:
  explicit Budget(std::optional<int64_t> memory) : memory_(memory) {}

  // What one stream may take to read ahead.
  [[nodiscard]] int64_t readAheadBytes() const;

  [[nodiscard]] int64_t tileBytes(const gpu::Traits& traits) const;

  // For a job whose least tiles take `least`, which is more than that. The default is only a share
  // of what the job may use, and gives way. Otherwise the Error says how much memory would do.
  [[nodiscard]] int64_t stretchedTo(int64_t least, const gpu::Traits& traits) const;

 private:
  [[nodiscard]] int64_t allowed(const gpu::Traits& traits) const;

  std::optional<int64_t> memory_;
};

}  // namespace gput::engine
