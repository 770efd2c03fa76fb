#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace gput {

// Aligned for any vector type, and in huge pages when it is large. Throws Error.
std::shared_ptr<std::byte> allocateHost(int64_t bytes);

}  // namespace gput
