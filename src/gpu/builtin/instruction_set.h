#pragma once

#include <string_view>

namespace gput::gpu {

// Whether this CPU and its system can run code for "x86-64-v3", "x86-64-v4" or "armv8-a".
bool cpuSupports(std::string_view instructionSet);

}  // namespace gput::gpu
