#include "base/words.h"

#include <algorithm>

namespace gput {

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string_view takeWord(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::ranges::find_if(text, isBlank));
  text = trimmed(text.substr(word.size()));
  return word;
}

}  // namespace gput
