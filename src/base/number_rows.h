#pragma once

#include <string_view>
#include <vector>

namespace gput {

struct NumberRow {
  size_t line;  // from 1
  std::vector<double> numbers;
};

// The lines of a short text, with any line ends, and without their blanks and # comments.
std::vector<std::string_view> linesOf(std::string_view text);

// Those that are not empty. Blanks or commas separate the numbers. Errors name the line.
std::vector<NumberRow> parseNumberRows(std::string_view text);

}  // namespace gput
