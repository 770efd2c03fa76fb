#include "cmds/parsing/text_rows.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>

#include "base/error.h"
#include "base/words.h"

namespace gput::cmds {
namespace {

// As a separator, this stands for any run of blanks.
constexpr char kBlanks = ' ';

struct TextLine {
  int64_t number;
  std::string_view text;
};

struct TextCell {
  std::string text;
  bool isQuoted = false;
};

struct CutLine {
  int64_t number;
  std::vector<TextCell> cells;
  bool lacksQuote = false;
};

void requireUtf8(const TextLine& line) {
  try {
    std::ignore = std::filesystem::path(line.text).u16string();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error("line {} is not UTF-8; save the table as UTF-8 (in Excel, as \"CSV UTF-8\")",
                line.number);
  }
}

// A spreadsheet puts a comment in quotes if it holds the separator. A row may begin with a colour.
bool isCommentLine(std::string_view text) {
  return text.starts_with("\"# ") ||
         (text.starts_with('#') && !isHexColour(text.substr(0, text.find_first_of(" \t,;"))));
}

std::vector<TextLine> linesOfTable(std::string_view text) {
  std::vector<TextLine> lines;
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
    if (line.find_first_not_of(" \t,;\"") == kNowhere || isCommentLine(trimmed(line))) continue;
    requireUtf8(lines.emplace_back(TextLine{number, line}));
  }
  return lines;
}

bool isNumberOrColour(std::string_view text) {
  return isHexColour(text) || (text.find_first_of("nN") == kNowhere && toNumber(text));
}

// Removes a quoted text from the start of `rest` and returns it, or nothing if it has no end.
std::optional<std::string> takeQuoted(std::string_view& rest) {
  std::string text;
  while (true) {
    const size_t end = rest.find('"', 1);
    if (end == kNowhere) return std::nullopt;
    text += rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (!rest.starts_with('"')) return text;
    text += '"';
  }
}

// In a row with separators, a # after a name is part of the name, as in "lesion # 2".
std::string_view withoutRemark(std::string_view cell) {
  const std::string_view before = trimmed(cell.substr(0, cell.find(" #")));
  return before.empty() || isNumberOrColour(before) ? before : cell;
}

CutLine cutLine(const TextLine& line, char separator) {
  const std::string ends = separator == kBlanks ? " \t" : std::string(1, separator);
  CutLine cut{line.number};
  for (std::string_view rest = line.text;; rest.remove_prefix(1)) {
    rest.remove_prefix(
        std::min(rest.size(), rest.find_first_not_of(separator == '\t' ? " " : " \t")));
    if (separator == kBlanks && (rest.empty() || rest == "#" || rest.starts_with("# "))) break;
    TextCell& cell = cut.cells.emplace_back(TextCell{"", rest.starts_with('"')});
    if (cell.isQuoted) {
      const std::optional<std::string> quoted = takeQuoted(rest);
      cut.lacksQuote |= !quoted;
      cell.text = quoted.value_or("");
    }
    const std::string_view plain = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(plain.size());
    cell.text += rest.empty() ? withoutRemark(plain) : plain;
    cell.text = std::string(trimmed(cell.text));
    if (rest.empty()) break;
  }
  return cut;
}

bool hasLabelCell(const CutLine& line) {
  return line.cells.size() > 1 && std::ranges::any_of(line.cells, [](const TextCell& cell) {
           return toLabel(cell.text).has_value();
         });
}

// FreeSurfer's tables mix tabs with spaces, so a cell between tabs may hold a whole colour.
bool holdsSeveralNumbers(const TextCell& cell) {
  int64_t numbers = 0;
  for (std::string_view rest = cell.text; !rest.empty() && !cell.isQuoted;) {
    numbers = toInteger(takeWord(rest)) ? numbers + 1 : 0;
  }
  return numbers >= 3;
}

char chooseSeparator(std::span<const TextLine> lines) {
  // Blanks come last, and count half, since names such as "rib 3" have them under any separator.
  const auto score = [&](char separator) {
    int64_t rows = 0;
    for (const TextLine& line : lines) {
      if (separator != kBlanks && line.text.find(separator) == kNowhere) continue;
      const CutLine cut = cutLine(line, separator);
      if (separator == '\t' && std::ranges::any_of(cut.cells, holdsSeveralNumbers))
        return int64_t{0};
      rows += hasLabelCell(cut) ? 1 : 0;
    }
    return separator == kBlanks ? rows : 2 * rows;
  };
  std::pair<int64_t, char> best{0, kBlanks};
  for (const char separator : {'\t', ';', ',', kBlanks}) {
    if (const int64_t own = score(separator); own > best.first) best = {own, separator};
  }
  return best.second;
}

// Between blanks, the words of a name are separate cells. This joins the cells that lie between
// the numbers that every row begins with and those that every row ends with.
void joinWordsOfNames(std::span<CutLine> lines) {
  const auto countNumbers = [](const auto& begin, const auto& end) -> int64_t {
    const auto isText = [](const TextCell& cell) {
      return cell.isQuoted || !isNumberOrColour(cell.text);
    };
    return std::find_if(begin, end, isText) - begin;
  };
  int64_t before = INT64_MAX;
  for (const CutLine& line : lines) {
    if (line.cells.size() < 2) throw Error("line {} needs both a number and a name", line.number);
    before = std::min(before, countNumbers(line.cells.begin(), line.cells.end() - 1));
  }
  const auto countLast = [&](const CutLine& line) {
    return countNumbers(line.cells.rbegin(), line.cells.rend() - before - 1);
  };
  const CutLine& shortest = *std::ranges::min_element(lines, {}, countLast);
  const int64_t after = countLast(shortest);
  for (const CutLine& line : lines) {
    if (countLast(line) > after && countLast(line) >= 3 && after < 4) {
      throw Error(
          "line {} ends in {} numbers and line {} in {}; give each row the same columns, and put "
          "a name that ends in a number in quotes",
          line.number, countLast(line), shortest.number, after);
    }
  }
  for (CutLine& line : lines) {
    const auto name = line.cells.begin() + before;
    const auto end = line.cells.end() - after;
    std::for_each(name + 1, end, [&](const TextCell& word) { name->text += ' ' + word.text; });
    line.cells.erase(name + 1, end);
  }
}

// A title, or Excel's "sep=;", has nothing after its first cell.
bool isTitleLine(const CutLine& line) {
  return std::ranges::all_of(std::span(line.cells).subspan(std::min<size_t>(1, line.cells.size())),
                             &std::string::empty, &TextCell::text);
}

TextRow rowOfCells(const CutLine& line) {
  if (line.lacksQuote) throw Error("line {}: a closing quote is missing", line.number);
  TextRow row{line.number};
  std::ranges::transform(line.cells, std::back_inserter(row.cells), &TextCell::text);
  return row;
}

}  // namespace

std::optional<long double> toLabel(std::string_view text) {
  // A spreadsheet rounds longer numbers when it writes them with an exponent.
  if (const double number = toNumber(text).value_or(0.5); text.find_first_of("eE") != kNowhere &&
                                                          std::abs(number) < 1e11 &&
                                                          std::trunc(number) == number) {
    return number;
  }
  if (text.ends_with(".0")) text.remove_suffix(2);
  return toWideInteger(text);
}

bool isHexColour(std::string_view text) {
  return (text.size() == 7 || text.size() == 9) && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == kNowhere;
}

TextRows splitIntoRows(std::string_view bytes) {
  const std::string_view text = withoutByteOrderMark(bytes);
  if (text.find('\0') != kNowhere)
    throw Error("it is not text in UTF-8; is it UTF-16, or a workbook? Save it as \"CSV UTF-8\"");
  const std::vector<TextLine> lines = linesOfTable(text);
  const char separator = chooseSeparator(lines);
  std::vector<CutLine> cut;
  cut.reserve(lines.size());
  for (const TextLine& line : lines) cut.push_back(cutLine(line, separator));
  const auto first = std::ranges::find_if(cut, hasLabelCell);
  if (first == cut.end()) {
    throw Error("no line has a label's number and its name; write rows such as \"5,liver\"");
  }
  TextRows table;
  if (first != cut.begin() && !isTitleLine(first[-1])) table.header = rowOfCells(first[-1]);
  cut.erase(cut.begin(), first);
  // Tables that were concatenated repeat their header.
  std::erase_if(cut, [&](const CutLine& line) {
    const Words cells = rowOfCells(line).cells;
    return table.header && cells == table.header->cells;
  });
  if (separator == kBlanks) {
    joinWordsOfNames(cut);
    if (table.header && table.header->cells.size() != cut[0].cells.size()) table.header.reset();
  }
  std::ranges::transform(cut, std::back_inserter(table.rows), rowOfCells);
  return table;
}

}  // namespace gput::cmds
