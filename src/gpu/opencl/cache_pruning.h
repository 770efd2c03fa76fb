#pragma once

#include <cstdint>
#include <filesystem>

namespace gput::gpu {

// Stated in docs/devices.md.
inline constexpr uintmax_t kCacheBytes = uintmax_t{256} << 20;

void markAsUsed(const std::filesystem::path& entry);

// Removes the entries that were used longest ago until there is `room`, and what killed processes
// left. The folder may be the user's own, so other files stay.
void pruneCache(const std::filesystem::path& folder, uintmax_t room);

}  // namespace gput::gpu
