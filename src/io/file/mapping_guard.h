#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace gput::io {

// Takes over mapped pages. Touching one that its file can no longer supply would end the process;
// instead they all turn to zeros, and `lost` is raised.
std::shared_ptr<void> guardMapping(void* pages, size_t size,
                                   std::shared_ptr<std::atomic_bool> lost);

}  // namespace gput::io
