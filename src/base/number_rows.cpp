#include "base/number_rows.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace gput {

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = withoutByteOrderMark(text); !text.empty();) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    lines.push_back(trimmed(line.substr(0, line.find('#'))));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return lines;
}

std::vector<NumberRow> parseNumberRows(std::string_view text) {
  if (text.find('\0') != kNowhere) throw Error("it is not plain text; save it as UTF-8");
  std::vector<NumberRow> rows;
  size_t number = 0;
  for (std::string_view line : linesOf(text)) {
    ++number;
    while (line.ends_with(',')) line = trimmed(line.substr(0, line.size() - 1));
    if (line.empty()) continue;
    NumberRow& row = rows.emplace_back(NumberRow{number});
    const Words cells = split(line, ',');
    for (std::string_view cell : cells) {
      if (trimmed(cell).empty()) throw Error("line {} lacks a number before a comma", number);
      const size_t before = row.numbers.size();
      for (std::string_view word; !(word = takeWord(cell)).empty();) {
        const std::optional<double> value = toNumber(word);
        if (!value) throw Error("line {}: \"{:.40}\" is not a number", number, word);
        row.numbers.push_back(*value);
      }
      if (cells.size() > 1 && row.numbers.size() > before + 1) {
        throw Error(
            "line {} has both blanks and commas between its numbers; write a decimal point, not a "
            "comma",
            number);
      }
    }
  }
  return rows;
}

}  // namespace gput
