#pragma once

#include <nlohmann/json.hpp>

namespace gput::cmds {

using Json = nlohmann::ordered_json;

// Returns indented JSON, with a final newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string textOf(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace gput::cmds
