#include "cmds/reports/label_file_names.h"

#include <fmt/core.h>

#include "base/text.h"

namespace gput::cmds {
namespace {

// Keeps letters, digits, and all that is not ASCII. A gap of anything else becomes one _, unless it
// is a lone hyphen.
std::string safeName(std::string_view name) {
  constexpr size_t kLongestName = 100;  // in bytes
  std::string safe;
  std::string gap;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80 && std::isalnum(byte) == 0) {
      gap += letter;
      continue;
    }
    const bool continuesLetter = (byte & 0xc0) == 0x80 && safe.size() < kLongestName + 4;
    if (safe.size() >= kLongestName && !continuesLetter) break;
    if (!gap.empty() && !safe.empty()) safe += gap == "-" ? '-' : '_';
    gap.clear();
    safe += letter;
  }
  return safe;
}

}  // namespace

LabelFileNames::Texts LabelFileNames::next(int64_t layer, long double label,
                                           std::string_view name) {
  Texts texts{fmt::format("{:.0f}", label), safeName(name)};
  if (!labels_.insert(texts.label).second) texts.label += fmt::format("_layer{}", layer);
  if (texts.name.empty()) texts.name = "label_" + texts.label;
  while (!names_.insert(lowercase(texts.name)).second) texts.name += "_" + texts.label;
  return texts;
}

}  // namespace gput::cmds
