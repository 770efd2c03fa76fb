#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace gput {

// A variable that is set to nothing counts as unset.
inline std::optional<std::string> environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace gput
