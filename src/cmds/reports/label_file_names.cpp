#include "cmds/reports/label_file_names.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"

namespace gput::cmds {
namespace {

// Keeps letters, digits and all that is not ASCII, and after the first of those + and - too. A gap
// of anything else becomes one _.
std::string safeName(std::string_view name) {
  constexpr size_t kLongestName = 100;  // in bytes
  std::string safe;
  bool hasGap = false;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isSign = !safe.empty() && (letter == '+' || letter == '-');
    if (byte < 0x80 && std::isalnum(byte) == 0 && !isSign) {
      hasGap = !safe.empty();
      continue;
    }
    const bool continuesLetter = (byte & 0xc0) == 0x80 && safe.size() < kLongestName + 4;
    if (safe.size() >= kLongestName && !continuesLetter) break;
    if (std::exchange(hasGap, false)) safe += '_';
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
