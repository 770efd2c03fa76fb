#pragma once

#include <nlohmann/json.hpp>

#include "io/standard_output.h"

namespace gput::cmds {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
inline void printJson(const Json& value) {
  io::printText(value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace gput::cmds
