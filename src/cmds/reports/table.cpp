#include "cmds/reports/table.h"

#include <fmt/compile.h>

#include <charconv>
#include <cmath>
#include <numeric>

#include "base/host_limits.h"
#include "base/ordered_tasks.h"
#include "cmds/reports/json.h"

namespace gput::cmds {
namespace {

constexpr int64_t kRowsInChunk = 4096;
constexpr size_t kLongestNumber = 32;
constexpr size_t kColumnGap = 2;

// Makes chunks of text on every core, and takes them in order.
template <class Maker, class Taker>
void forEachChunk(int64_t count, const Maker& make, const Taker& take) {
  OrderedTasks<decltype(make(0))> chunks(2 * usableCpus() + 1);
  for (int64_t number = 0; number < count; ++number) {
    chunks.submit([&make, number] { return make(number); }, count == 1);
    if (chunks.isFull()) take(chunks.take());
  }
  while (!chunks.empty()) take(chunks.take());
}

std::string jsonString(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// An apostrophe keeps a spreadsheet from taking it for a formula.
std::string csvString(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

size_t lettersIn(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// Writes a number with six significant digits, or all its digits if it is larger than that.
char* writeForPeople(char* start, double number) {
  const double magnitude = std::abs(number);
  if (magnitude < 1e-4 || magnitude >= 1e15) return fmt::format_to(start, "{:.6g}", number);
  // That is slow, so in the usual range the digits are those of a whole number.
  int decimals = 0;
  double scale = 1;
  for (; magnitude * scale < 1e5; scale *= 10) ++decimals;
  auto digits = static_cast<uint64_t>(std::llrint(magnitude * scale));
  for (; decimals > 0 && digits % 10 == 0; digits /= 10) --decimals;
  const fmt::format_int text(digits);
  const int before = static_cast<int>(text.size()) - decimals;
  if (number < 0) *start++ = '-';
  start = before > 0 ? std::copy_n(text.data(), before, start) : std::fill_n(start, 1, '0');
  if (decimals > 0) *start++ = '.';
  return std::copy(text.data() + std::max(0, before), text.data() + text.size(),
                   std::fill_n(start, -before, '0'));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
  return shown;
}

CellWriter::CellWriter(TableFormat format, std::span<const Column> columns) : format_(format) {
  for (const Column& column : columns) {
    const bool isFirst = columns_.empty();
    std::string& before = columns_.emplace_back().before;
    if (format == TableFormat::JsonRows)
      before = fmt::format(",{}\"{}\": ", isFirst ? "\n    {" : " ", column.name);
  }
}

inline char* CellWriter::open(size_t mostBytes) {
  const std::string& before = columns_[column_].before;
  if (text_.size() - used_ <= before.size() + mostBytes)
    text_.resize(2 * used_ + before.size() + mostBytes + 1);
  return std::ranges::copy(before, &text_[used_]).out;
}

inline void CellWriter::close(const char* start, char* end) {
  ColumnState& column = columns_[column_];
  if (++column_ == columns_.size()) column_ = 0;
  if (format_ == TableFormat::Aligned) {
    column.width = std::max<size_t>(column.width, end - start);
    column.matters |= end - start > 1 || (end > start && *start != '0');
    *end++ = '\t';
  } else if (format_ == TableFormat::Csv) {
    *end++ = column_ == 0 ? '\n' : ',';
  } else if (column_ == 0) {
    *end++ = '}';
  }
  used_ = end - text_.data();
}

void CellWriter::empty() {
  char* const start = open(kLongestNumber);
  close(start, format_ == TableFormat::JsonRows ? std::copy_n("null", 4, start) : start);
}

void CellWriter::integer(int64_t number) {
  char* const start = open(kLongestNumber);
  close(start, std::to_chars(start, start + kLongestNumber, number).ptr);
}

void CellWriter::real(double number) {
  if (!std::isfinite(number)) return empty();
  if (std::abs(number) < 1e15 && number == static_cast<double>(static_cast<int64_t>(number))) {
    return integer(static_cast<int64_t>(number));
  }
  char* const start = open(kLongestNumber);
  close(start, format_ == TableFormat::Aligned ? writeForPeople(start, number)
                                               : fmt::format_to(start, FMT_COMPILE("{}"), number));
}

void CellWriter::wideInteger(long double number) {
  if (std::isnan(number) || std::abs(number) < 1e15) return real(static_cast<double>(number));
  if (number < 0) return integer(static_cast<int64_t>(number));
  char* const start = open(kLongestNumber);
  close(start, std::to_chars(start, start + kLongestNumber, static_cast<uint64_t>(number)).ptr);
}

void CellWriter::text(std::string_view cell) {
  if (cell.empty()) return empty();
  ColumnState& column = columns_[column_];
  if (std::exchange(column.lastText, cell) != cell) {
    column.lastQuoted = format_ == TableFormat::JsonRows
                            ? jsonString(cell)
                            : (format_ == TableFormat::Csv ? csvString(cell) : printable(cell));
  }
  char* const start = open(column.lastQuoted.size());
  close(start, std::ranges::copy(column.lastQuoted, start).out);
  column.matters = true;
}

void CellWriter::values(const Json& object) {
  for (const Json& value : object) {
    if (value.is_string()) {
      text(value.get_ref<const std::string&>());
    } else if (value.is_boolean()) {
      text(value.get<bool>() ? "true" : "false");
    } else if (value.is_number_integer()) {
      wideInteger(value.get<long double>());
    } else {
      real(value.is_null() ? kUnset : value.get<double>());
    }
  }
}

std::vector<Column> columnsFor(const Json& row) {
  std::vector<Column> columns{{"file"}};
  for (const auto& cell : row.items()) columns.push_back({cell.key()});
  return columns;
}

ReportTable::ReportTable(TableFormat format, std::vector<Column> columns)
    : format_(format), columns_(std::move(columns)) {
  if (format == TableFormat::Csv) columns_.push_back({"error"});
}

void ReportTable::addRows(const ReportContext& job, const std::string& file, int64_t count,
                          const RowMaker& make) {
  const bool isJson = format_ == TableFormat::JsonRows;
  print_ = job.print;
  unprinted_ += opening();
  if (isJson) unprinted_ += fmt::format(R"({{"file": {}, "rows": [)", jsonString(file));
  print_(std::exchange(unprinted_, ""));
  const std::string shown = format_ == TableFormat::Aligned && !job.isBatch ? "" : file;
  forEachChunk(
      ceilDiv(count, kRowsInChunk),
      [&](int64_t chunk) {
        const Range rows = (Range{chunk, chunk + 1} * kRowsInChunk).within({0, count});
        CellWriter cells(format_, columns_);
        for (int64_t row = rows.begin; row < rows.end; ++row) {
          cells.text(shown);
          make(row, cells);
          if (format_ == TableFormat::Csv) cells.empty();
          if (row == rows.begin) cells.text_.resize(cells.used_ * rows.size() * 5 / 4);
        }
        cells.text_.resize(cells.used_);
        // No comma comes before the first row.
        if (isJson && chunk == 0) cells.text_.erase(0, 1);
        return cells;
      },
      [&](CellWriter cells) {
        if (format_ != TableFormat::Aligned) return print_(cells.text_);
        waiting_.push_back(std::move(cells));
      });
  if (isJson) print_(count > 0 ? "\n  ]}" : "]}");
}

void ReportTable::addFailure(const std::string& file, const std::string& message) {
  if (format_ == TableFormat::Aligned) return;
  unprinted_ += opening();
  unprinted_ +=
      format_ == TableFormat::Csv
          ? csvString(file) + std::string(columns_.size() - 1, ',') + csvString(message) + '\n'
          : fmt::format(R"({{"file": {}, "error": {}}})", jsonString(file), jsonString(message));
}

std::string ReportTable::close() {
  const bool isEmpty = std::exchange(files_, 0) == 0;
  if (format_ == TableFormat::Aligned && !isEmpty) printAligned();
  if (format_ == TableFormat::JsonRows) unprinted_ += isEmpty ? "{\"files\": []}\n" : "\n]}\n";
  return std::exchange(unprinted_, "");
}

// Returns the text that comes before a file's rows.
std::string ReportTable::opening() {
  const bool isFirst = files_++ == 0;
  if (format_ == TableFormat::JsonRows) return isFirst ? "{\"files\": [\n  " : ",\n  ";
  if (format_ == TableFormat::Aligned || !isFirst) return "";
  Words names;
  std::ranges::transform(columns_, std::back_inserter(names), &Column::name);
  return join(names, ",") + '\n';
}

// Widths are in bytes, and a column of width 0 is left out.
std::string ReportTable::align(std::string_view cells, const std::vector<size_t>& widths) const {
  const size_t longest = std::accumulate(widths.begin(), widths.end(), widths.size() * kColumnGap);
  // A letter of text may take several bytes.
  std::string lines(std::ranges::count(cells, '\t') / widths.size() * longest + cells.size(), ' ');
  char* line = lines.data();
  for (const char* from = cells.data(); from < cells.end();) {
    char* end = line;
    for (size_t column = 0; column < widths.size(); ++column, ++from) {
      const char* const start = from;
      while (*from != '\t') ++from;
      if (widths[column] == 0) continue;
      const std::string_view cell = from == start ? "-" : std::string_view(start, from);
      const bool isText = columns_[column].isText;
      const size_t spare = widths[column] - (isText ? lettersIn(cell) : cell.size());
      end = std::ranges::copy(cell, line + (isText ? 0 : spare)).out;
      line += cell.size() + spare + kColumnGap;
    }
    *end = '\n';
    line = end + 1;
  }
  lines.resize(line - lines.data());
  return lines;
}

void ReportTable::printAligned() {
  std::string names;
  std::vector<size_t> widths;
  for (const Column& column : columns_) {
    size_t width = column.name.size();
    bool isShown = !column.isOptional;
    for (const CellWriter& cells : waiting_) {
      width = std::max(width, cells.columns_[widths.size()].width);
      isShown |= cells.columns_[widths.size()].matters;
    }
    widths.push_back(isShown ? width : 0);
    names += column.name + '\t';
  }
  print_(align(names, widths));
  forEachChunk(
      std::ssize(waiting_), [&](int64_t chunk) { return align(waiting_[chunk].text_, widths); },
      print_);
}

}  // namespace gput::cmds
