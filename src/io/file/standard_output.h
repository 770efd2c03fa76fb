#pragma once

#include <string_view>

namespace gput::io {

// Its name in messages.
inline constexpr std::string_view kStandardOutput = "standard output";

// Throws Error when the write fails.
void printText(std::string_view text);

}  // namespace gput::io
