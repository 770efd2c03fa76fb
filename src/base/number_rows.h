#pragma once

#include <string_view>
#include <vector>

namespace gput {

// One line of a text file of numbers, such as a matrix or a lookup table.
struct NumberRow {
  size_t line;  // line number, from 1
  std::vector<double> numbers;
};

// Splits text at LF, CR or CRLF, and strips # comments and outer white space from each line.
std::vector<std::string_view> linesOf(std::string_view text);

// Parses each non-empty line as numbers between blanks or commas. Throws Error, naming the line.
std::vector<NumberRow> parseNumberRows(std::string_view text);

}  // namespace gput
