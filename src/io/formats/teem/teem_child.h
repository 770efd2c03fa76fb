#pragma once

#include <cstdint>
#include <span>

namespace gput::io {

// Exit statuses beyond Teem's own 0 and 1.
inline constexpr int kTeemOutOfMemory = 70;
inline constexpr int kTeemOutOfRoom = 71;

// Is `unu` for the rest of this process's life. `words` are a verb and its arguments.
[[noreturn]] void runTeemVerb(int64_t memory, std::span<char*> words);

}  // namespace gput::io
