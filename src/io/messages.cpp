#include "io/messages.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/host_limits.h"

namespace gput::io {

void throwSystemError(std::string_view action) {
  const int cause = errno;
  throw Error("cannot {}: {}{}", action, std::generic_category().message(cause),
              cause == EMFILE ? limitsAdvice() : "");
}

void printWarnings(std::string_view name, const Words& warnings) {
  for (const std::string& warning : warnings) printWarning(fmt::format("{}: {}", name, warning));
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 100;
  std::string shown(text.substr(0, kShown));
  for (char& letter : shown) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
  }
  return fmt::format("\"{}{}\"", shown, text.size() > kShown ? "..." : "");
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Words noteLosses(std::string_view format, const Header& header, bool holdsNames) {
  const auto anyKey = [&](const std::string& pattern) {
    return std::ranges::any_of(
        header.keyValues, [&](const auto& pair) { return matchesPattern(pair.first, pattern); });
  };
  Words lost;
  if (anyKey("DWMRI_*")) lost.emplace_back("diffusion gradients");
  if (!holdsNames && anyKey("Segment[0-9]*_Name")) lost.emplace_back("names of the segments");
  if (lost.empty()) return {};
  return {fmt::format("{} cannot hold the {}; a .nrrd can", format, join(lost, " and "))};
}

}  // namespace gput::io
