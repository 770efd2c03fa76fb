#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace gput {

// Host memory that stays valid while any copy of `owner` lives.
struct SharedBytes {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

}  // namespace gput
