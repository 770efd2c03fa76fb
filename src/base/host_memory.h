#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>

namespace gput {

// Allocates memory aligned for any vector type, in huge pages if large. Throws Error on failure.
std::shared_ptr<std::byte> allocateHost(int64_t bytes);

// The same allocator, for a std::pmr container.
std::pmr::memory_resource* hostMemory();

}  // namespace gput
