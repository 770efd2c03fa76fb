#include "io/formats/zarr/json.h"

#include "io/messages.h"

namespace gput::io::zarr {
namespace {

// Copying and printing JSON recurse, so the depth is checked here too.
std::string withSpecialNumbersQuoted(std::string_view text) {
  constexpr int kMostDepth = 100;
  std::string quoted;
  bool isInString = false;
  for (int depth = 0; !text.empty();) {
    const char letter = text[0];
    size_t length = isInString && letter == '\\' ? 2 : 1;
    isInString ^= letter == '"';
    if (!isInString) {
      depth += static_cast<int>(letter == '[' || letter == '{');
      depth -= static_cast<int>(letter == ']' || letter == '}');
      if (depth > kMostDepth) throw Error("it is nested over {} deep", kMostDepth);
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (text.starts_with(word)) length = word.size();
      }
    }
    const std::string_view piece = text.substr(0, length);
    quoted += length > 2 ? fmt::format("\"{}\"", piece) : piece;
    text.remove_prefix(piece.size());
  }
  return quoted;
}

}  // namespace

Json parseJson(std::string_view text) {
  try {
    return Json::parse(withSpecialNumbersQuoted(text));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    const size_t start = cause.find(' ') + 1;
    throw Error("it is not valid JSON: {}", cause.substr(start, cause.find_first_of(":'") - start));
  }
}

std::string formatJson(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

const Json& memberOf(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found != object.end() ? *found : missing;
}

std::string textIn(const Json& object, const char* key) {
  const Json& member = memberOf(object, key);
  return member.is_string() ? member.get<std::string>() : "";
}

const Json::array_t& listIn(const Json& object, const char* key) {
  static const Json::array_t missing;
  const Json& member = memberOf(object, key);
  return member.is_array() ? member.get_ref<const Json::array_t&>() : missing;
}

std::string shown(const Json& value) {
  return excerpt(value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace gput::io::zarr
