#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>

namespace gput {

// Aligned for any vector type, and in huge pages when it is large. Throws Error.
std::shared_ptr<std::byte> allocateHost(int64_t bytes);

// The same memory, for a std::pmr container.
std::pmr::memory_resource* hostMemory();

}  // namespace gput
