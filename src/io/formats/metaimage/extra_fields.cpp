#include "io/formats/metaimage/extra_fields.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "base/words.h"
#include "io/codec/percent.h"
#include "io/formats/metaimage/fields.h"

namespace gput::io {
namespace {

constexpr std::string_view kEscapedPrefix = "gput_escaped_";

// Older versions of ITK cannot open a file with a longer name or value.
constexpr size_t kLongestMetaName = 254;
constexpr size_t kLongestMetaValue = 499;

bool fitsOneLine(std::string_view text, size_t most) {
  const auto isControl = [](unsigned char letter) { return letter < ' '; };
  return text.size() <= most && trimmed(text) == text && std::ranges::none_of(text, isControl);
}

bool readsBackAsItIs(const Field& entry) {
  const auto& [key, value] = entry;
  // ITK gives this field as metadata too.
  if (key == "Modality") return matchesPattern(value, "MET_MOD_[CMNU][TRMS]");
  return !key.empty() && fitsOneLine(key, kLongestMetaName) &&
         fitsOneLine(value, kLongestMetaValue) && key.find_first_of("=:") == kNowhere &&
         value.find_first_of("=:") != 0 && key.find_first_of("#/") != 0 &&
         !key.starts_with(kEscapedPrefix) && !isReservedMetaName(key);
}

}  // namespace

std::string metaAxisKey(size_t axis, std::string_view property) {
  return fmt::format("gput_axis{}_{}", axis, property);
}

bool isMetaLayoutKey(const Field& entry) {
  const std::string& key = entry.first;
  return key == kMetaSpaceKey || key == kMetaFrameKey || matchesPattern(key, "gput_axis[0-9]*_*");
}

std::vector<Field> escapeMetaFields(const std::vector<Field>& keyValues) {
  std::vector<Field> fields;
  std::string escaped;
  for (const Field& entry : keyValues) {
    if (readsBackAsItIs(entry)) {
      fields.push_back(entry);
      continue;
    }
    constexpr std::string_view kSpecial = " =:&";
    escaped += fmt::format("{}={}&", percentEncoded(entry.first, kSpecial),
                           percentEncoded(entry.second, kSpecial));
  }
  for (size_t at = 0; at < escaped.size(); at += kLongestMetaValue - 1) {
    // The mark keeps a piece from beginning with an equals sign, which would be skipped.
    fields.emplace_back(fmt::format("{}{:05}", kEscapedPrefix, at / (kLongestMetaValue - 1)),
                        '+' + escaped.substr(at, kLongestMetaValue - 1));
  }
  return fields;
}

std::vector<Field> unescapeMetaFields(const std::vector<Field>& fields) {
  std::vector<Field> keyValues;
  std::unordered_map<std::string, size_t> places;
  const auto add = [&](const std::string& key, const std::string& value) {
    const auto [place, isNew] = places.emplace(key, keyValues.size());
    if (isNew) keyValues.emplace_back(key, "");
    keyValues[place->second].second = value;
  };
  std::map<std::string, std::string> pieces;
  for (const auto& [name, value] : fields) {
    if (name.starts_with(kEscapedPrefix) && value.starts_with('+')) {
      pieces[name] = value.substr(1);
    } else {
      add(name, value);
    }
  }
  std::string escaped;
  for (const auto& piece : pieces) escaped += piece.second;
  for (const std::string& pair : split(escaped, '&')) {
    const size_t sign = pair.find('=');
    if (sign == kNowhere) continue;
    add(percentDecoded(pair.substr(0, sign)), percentDecoded(pair.substr(sign + 1)));
  }
  return keyValues;
}

}  // namespace gput::io
