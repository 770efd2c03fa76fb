#pragma once

#include <cstdint>
#include <optional>

#include "gpu/traits.h"

namespace gput::engine {

// Divides --memory, or its default, between reading ahead and tiles. Sizes are in bytes.
class Budget {
 public:
  explicit Budget(std::optional<int64_t> memory) : memory_(memory) {}

  // The memory that one input may use to read ahead.
  [[nodiscard]] int64_t readAheadBytes() const;

  // The memory for all tiles, scratch buffers and arrays that are held on the device.
  [[nodiscard]] int64_t tileBytes(const gpu::Traits& traits) const;

  // Call this if the smallest tiles take `least`, which exceeds tileBytes(). Returns a default
  // budget enlarged to fit, or else throws an Error that names a sufficient --memory.
  [[nodiscard]] int64_t stretchedTo(int64_t least, const gpu::Traits& traits) const;

 private:
  [[nodiscard]] int64_t allowed(const gpu::Traits& traits) const;

  std::optional<int64_t> memory_;
};

}  // namespace gput::engine
