#include "io/options.h"

#include <algorithm>
#include <array>

#include "array/teem_names.h"
#include "base/error.h"
#include "base/text.h"

namespace gput::io {
namespace {

// unu's letter for a zlib strategy (default, Huffman, filtered) is accepted and has no effect.
std::optional<int> parseLevel(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Gzip && text.find_last_of("dhf") + 1 == text.size() && !text.empty()) {
    text.remove_suffix(1);
    if (text.empty()) return std::nullopt;
  }
  return static_cast<int>(parseInteger(text, encoding == Encoding::Gzip ? 0 : 1, 9));
}

}  // namespace

std::string_view encodingName(Encoding encoding) {
  constexpr std::array<std::string_view, 6> kNames{"raw", "gzip", "bzip2", "ascii", "hex", "zlib"};
  return kNames.at(static_cast<size_t>(encoding));
}

bool dependsOnByteOrder(SampleType type, Encoding encoding) {
  return sizeOf(type) > 1 && encoding != Encoding::Ascii;
}

std::optional<Encoding> findEncoding(std::string_view name) {
  const Words names{"raw", "gz", "bz2", "ascii", "hex"};
  const auto found =
      std::ranges::find(names, lowercase(teem::find(teem::Names::Encoding, name).value_or("")));
  if (found == names.end()) return std::nullopt;
  return static_cast<Encoding>(found - names.begin());
}

Compression parseEncoding(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  const std::optional<Encoding> encoding = findEncoding(name);
  if (!encoding) throwUnknown("encoding", name, {"raw", "gzip", "bzip2", "ascii", "hex"});
  if (name.size() == text.size()) return {.encoding = *encoding};
  if (encoding != Encoding::Gzip && encoding != Encoding::Bzip2) {
    throw UsageError("\"{}\": only gzip and bzip2 take a level", text);
  }
  return {.encoding = *encoding, .level = parseLevel(text.substr(name.size() + 1), *encoding)};
}

}  // namespace gput::io
