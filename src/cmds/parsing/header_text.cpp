#include "cmds/parsing/header_text.h"

#include "array/teem_names.h"
#include "base/words.h"

namespace gput::cmds {
namespace {

bool isUnknown(std::string_view word) { return word == "???" || lowercase(word) == "none"; }

}  // namespace

std::string parseKind(const std::string& word) {
  if (const std::optional<std::string> kind = teem::findKind(word)) return *kind;
  if (isUnknown(word)) return {};
  throwUnknown("kind", word,
               {"domain", "space", "time", "list", "vector", "3-vector", "rgb-color", "none"});
}

Centering parseCentering(const std::string& word) {
  if (const std::optional<Centering> centering = teem::findCentering(word)) return *centering;
  if (isUnknown(word)) return Centering::Unknown;
  throwUnknown("centering", word, {"cell", "node", "none"});
}

std::vector<double> parseVector(const std::string& word) {
  std::string_view text = trimmed(word);
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"'))
    text = text.substr(1, text.size() - 2);
  if (isUnknown(text)) return {};
  if (!text.starts_with('(') || !text.ends_with(')')) {
    throw UsageError("\"{}\" is not a vector such as '(1,0,0)'", word);
  }
  std::vector<double> vector;
  for (const std::string& component : split(text.substr(1, text.size() - 2), ',')) {
    vector.push_back(parseFinite(trimmed(component)));
  }
  return vector;
}

void checkInSpace(const std::vector<double>& vector, const Header& header) {
  if (vector.empty() || vector.size() == header.spaceDimension) return;
  if (header.spaceDimension == 0)
    throw Error("the array has no space; give it one with `basinfo -spc`");
  throw Error("a vector has {} components, but the space has {} dimensions", vector.size(),
              header.spaceDimension);
}

}  // namespace gput::cmds
