#include "cmds/parsing/name_table.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "cmds/parsing/text_rows.h"

namespace gput::cmds {
namespace {

// Stated in docs/headers.md.
constexpr size_t kLongestNameTable = 16 << 20;

const Words kNameTitles{"name",   "labelname", "structurename", "structure",
                        "region", "organ",     "label"};

enum class CellKind { Empty, Whole, Real, HexColour, Text };

bool isMissingCell(const std::string& cell) { return cell.empty() || cell == "n/a"; }

// A spreadsheet that separates with semicolons writes a decimal comma.
std::optional<double> toComponent(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return toNumber(cell);
}

CellKind kindOfCell(const std::string& cell) {
  if (isMissingCell(cell)) return CellKind::Empty;
  if (toLabel(cell)) return CellKind::Whole;
  if (isHexColour(cell)) return CellKind::HexColour;
  return std::isfinite(toComponent(cell).value_or(kUnset)) ? CellKind::Real : CellKind::Text;
}

// Pads the rows to one width. A cell beyond the table's width is most often part of a name.
void squareRows(TextRows& table) {
  size_t narrowest = SIZE_MAX;
  size_t widest = table.header ? table.header->cells.size() : 0;
  for (TextRow& row : table.rows) {
    // With no header, an empty cell may be only a tab that lines the columns up.
    if (!table.header && row.cells.size() > 2 && row.cells[1].empty()) {
      const bool hasName = std::ranges::count(row.cells, CellKind::Text, kindOfCell) > 0;
      if (hasName) std::erase(row.cells, "");
    }
    narrowest = std::min(narrowest, row.cells.size());
    widest = std::max(widest, row.cells.size());
  }
  const size_t width = table.header ? table.header->cells.size() : std::max<size_t>(narrowest, 2);
  for (TextRow& row : table.rows) {
    for (size_t column = width; column < row.cells.size(); ++column) {
      const CellKind kind = kindOfCell(row.cells[column]);
      if (kind == CellKind::Empty || (!table.header && kind != CellKind::Text)) continue;
      throw Error("line {} has more than {} cells; put a name that holds the separator in quotes",
                  row.line, width);
    }
    row.cells.resize(widest);
  }
}

// Finds which columns hold what: by the header's words, or else by the cells.
class NameColumns {
 public:
  explicit NameColumns(const TextRows& table)
      : table_(table), line_((table.header ? *table.header : table.rows[0]).line) {
    for (size_t column = 0; column < table.rows[0].cells.size(); ++column) describe(column);
    findColours();
    findLabel();
    findName();
    if (!table.header && colour.empty()) findUntitledColours();
    if (table.header) checkHeader();
    if (!name && colour.empty()) refuse("no column holds names");
  }

  size_t label = 0;
  std::optional<size_t> name;
  std::vector<size_t> colour;  // none, one of #rrggbb, or red, green and blue

 private:
  // A column's kind is that of most of its cells, so that one bad cell is reported by its line.
  void describe(size_t column) {
    std::array<int64_t, 5> counts{};
    for (const TextRow& row : table_.rows)
      ++counts[static_cast<size_t>(kindOfCell(row.cells[column]))];
    const auto most = std::max_element(counts.begin() + 1, counts.end());
    kinds_.push_back(*most == 0 ? CellKind::Empty : static_cast<CellKind>(most - counts.begin()));
    const bool hasTitle = table_.header && column < table_.header->cells.size();
    std::string& title =
        titles_.emplace_back(hasTitle ? lowercase(table_.header->cells[column]) : "");
    std::erase_if(title, [](char letter) { return letter < 'a' || letter > 'z'; });
  }

  // Returns the columns with these titles, in the order of the titles.
  [[nodiscard]] std::vector<size_t> titled(const Words& titles) const {
    std::vector<size_t> found;
    for (const std::string& title : titles) {
      for (size_t column = 0; column < titles_.size(); ++column) {
        if (titles_[column] == title) found.push_back(column);
      }
    }
    return found;
  }

  // Returns the columns of these kinds that have no use yet.
  [[nodiscard]] std::vector<size_t> unused(std::initializer_list<CellKind> kinds) const {
    std::vector<size_t> found;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (std::ranges::count(kinds, kinds_[column]) > 0 && !used_.contains(column)) {
        found.push_back(column);
      }
    }
    return found;
  }

  void findColours() {
    for (const std::string primary : {"red", "green", "blue"}) {
      const std::string letter = primary.substr(0, 1);
      const auto found = titled({letter, primary, "color" + letter, "colour" + letter});
      if (!found.empty()) colour.push_back(found[0]);
    }
    if (colour.size() != 3) {
      colour = titled({"color", "colour", "hex", "rgb"});
      if (colour.empty()) colour = unused({CellKind::HexColour});
      colour.resize(std::min<size_t>(colour.size(), 1));
    }
    used_.insert(colour.begin(), colour.end());
    for (const size_t opacity : titled({"a", "alpha", "opacity", "colora"})) used_.insert(opacity);
  }

  void findLabel() {
    std::vector<size_t> found = titled({"labelvalue", "index", "label", "value", "id", "labelid",
                                        "labelindex", "idx", "number", "no"});
    std::erase_if(found, [&](size_t column) { return kinds_[column] != CellKind::Whole; });
    if (found.empty()) {
      found = unused({CellKind::Whole});
      if (!table_.header && !found.empty()) found.resize(1);
    }
    if (found.empty()) refuse("no column holds whole numbers");
    label = found[0];
    for (const size_t other : found) {
      const auto agrees = [&](const TextRow& row) { return row.cells[other] == row.cells[label]; };
      if (!std::ranges::all_of(table_.rows, agrees)) refuseRivals(label, other, "labels' numbers");
      used_.insert(other);
    }
  }

  void findName() {
    std::vector<size_t> found = titled(kNameTitles);
    std::erase_if(found, [&](size_t column) { return used_.contains(column); });
    if (found.empty()) {
      found = unused({CellKind::Text});
      if (found.size() > 1) refuseRivals(found[0], found[1], "names");
    }
    // Names may look like numbers.
    if (found.empty() && unused({CellKind::Whole, CellKind::Real}).size() == 1) {
      found = unused({CellKind::Whole, CellKind::Real});
    }
    if (found.empty()) return;
    name = found[0];
    used_.insert(found[0]);
  }

  // Opacity may follow the colour, and after that ITK-SNAP has two flags of visibility.
  void findUntitledColours() {
    const std::vector<size_t> numbers = unused({CellKind::Whole, CellKind::Real});
    const size_t count = numbers.size();
    if (name && (count == 3 || count == 4 || (count == 6 && *name == 7))) {
      colour.assign(numbers.begin(), numbers.begin() + 3);
    } else if (const std::vector<size_t> whole = unused({CellKind::Whole}); !whole.empty()) {
      refuseRivals(label, whole[0], "labels' numbers");
    }
  }

  // A first row whose number is damaged must not pass for a header.
  void checkHeader() const {
    const std::string& cell = table_.header->cells[label];
    const bool isNumberLike = isMissingCell(cell) || toNumber(cell) || titles_[label].empty() ||
                              cell.find_first_of("0123456789") != std::string::npos;
    if (!isNumberLike || !titled(kNameTitles).empty()) return;
    throw Error(
        "line {}: \"{}\" is not a label's number; if the line is a header, write \"index\" there",
        line_, cell);
  }

  [[noreturn]] void refuseRivals(size_t first, size_t second, std::string_view what) const {
    refuse(fmt::format("column {} or column {} could hold the {}", first + 1, second + 1, what));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(
        "line {}: {}; in a header line, call one column \"index\" and one \"name\", and those of a "
        "colour \"r\", \"g\" and \"b\"",
        line_, cause);
  }

  const TextRows& table_;
  int64_t line_;
  std::vector<CellKind> kinds_;
  Words titles_;
  std::set<size_t> used_;
};

// Returns the value of full intensity: 1 if no component is above that, or else 255.
double fullIntensity(const TextRows& table, const std::vector<size_t>& columns) {
  for (const TextRow& row : table.rows) {
    for (const size_t column : columns) {
      if (toComponent(row.cells[column]) > 1) return 255;
    }
  }
  return 1;
}

std::optional<Vector3> colourInRow(const Words& cells, const std::vector<size_t>& columns,
                                   double full) {
  const auto isMissing = [&](size_t column) { return isMissingCell(cells[column]); };
  if (std::ranges::all_of(columns, isMissing)) return std::nullopt;
  Vector3 colour;
  if (columns.size() == 1) {
    const std::string& cell = cells[columns[0]];
    const std::string hex = cell.starts_with('#') ? cell : '#' + cell;
    if (!isHexColour(hex)) throw Error("\"{}\" is not a colour; write it as #rrggbb", cell);
    for (size_t i = 0; i < 3; ++i)
      colour[i] = std::stoi(hex.substr(1 + 2 * i, 2), nullptr, 16) / 255.0;
    return colour;
  }
  for (size_t i = 0; i < 3; ++i) {
    const std::string& cell = cells[columns[i]];
    const double component = toComponent(cell).value_or(-1);
    if (!(component >= 0 && component <= full)) {
      throw Error("\"{}\" is not a colour's component, from 0 to 255", cell);
    }
    if (full > 1 && component > 0 && component < 1) {
      throw Error("this colour runs from 0 to 1, and others to 255; use one scale");
    }
    colour[i] = component / full;
  }
  return colour;
}

}  // namespace

NameTable parseNameTable(std::string_view bytes) {
  TextRows table = splitIntoRows(bytes);
  squareRows(table);
  const NameColumns columns(table);
  const double full = fullIntensity(table, columns.colour);
  NameTable styles;
  std::map<long double, int64_t> lines;
  for (const TextRow& row : table.rows) {
    inContext(fmt::format("line {}", row.line), [&] {
      const std::string& number = row.cells[columns.label];
      const std::optional<long double> label = toLabel(number);
      if (!label) throw Error("\"{}\" is not a label's number, which must be whole", number);
      SegmentStyle style{.colour = colourInRow(row.cells, columns.colour, full)};
      if (columns.name && !row.cells[*columns.name].empty()) style.name = row.cells[*columns.name];
      const SegmentStyle& first = styles.try_emplace(*label, style).first->second;
      const int64_t firstLine = lines.try_emplace(*label, row.line).first->second;
      if (first.name != style.name || first.colour != style.colour) {
        throw Error("label {} has another {} on line {}; remove one of the two", number,
                    first.name != style.name ? "name" : "colour", firstLine);
      }
    });
  }
  return styles;
}

NameTable readNameTable(const std::string& path) {
  return inContext(path, [&] {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (char letter = 0; file.get(letter);) {
      if ((bytes += letter).size() > kLongestNameTable) {
        throw Error("it is over {}, and so is no table of names",
                    formatByteSize(kLongestNameTable));
      }
    }
    if (!file.eof()) throw Error("cannot read the table of names: {}", std::strerror(errno));
    return parseNameTable(bytes);
  });
}

}  // namespace gput::cmds
