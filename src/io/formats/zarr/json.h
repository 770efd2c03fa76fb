#pragma once

#include <nlohmann/json.hpp>

// Access to JSON that other programs wrote, in which any member may be missing or of another type.
namespace gput::io::zarr {

using Json = nlohmann::json;

// Also takes Python's bare NaN and Infinity, as strings. Throws Error.
Json parseJson(std::string_view text);

// Returns indented text. Bytes that are not UTF-8 become U+FFFD.
std::string formatJson(const Json& value);

// Each returns null, "" or an empty list if there is no such member of that type.
const Json& memberOf(const Json& object, const char* key);
std::string textIn(const Json& object, const char* key);
const Json::array_t& listIn(const Json& object, const char* key);

// Returns a value as a message may show it.
std::string shown(const Json& value);

}  // namespace gput::io::zarr
