#pragma once

#include <string_view>

namespace gput {

constexpr size_t kNowhere = std::string_view::npos;

constexpr bool isBlank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

std::string_view trimmed(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);

// Removes the first blank-separated word from `text` and returns it, or "" if there is none.
std::string_view takeWord(std::string_view& text);

}  // namespace gput
