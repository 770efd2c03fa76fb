#pragma once

#include <string_view>

namespace gput::io {

// The name that messages show for "-".
inline constexpr std::string_view kStandardOutput = "standard output";

// Writes to standard output, unbuffered. Throws Error if that fails.
void printText(std::string_view text);

}  // namespace gput::io
