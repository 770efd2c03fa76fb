#include "cmds/table.h"

#include <fmt/compile.h>

#include <charconv>
#include <deque>
#include <future>

#include "cmds/json.h"
#include "core/host_limits.h"

namespace gput::cmds {
namespace {

constexpr int64_t kRowsInChunk = 4096;
constexpr int kDigitsForPeople = 6;
constexpr size_t kColumnGap = 2;

// Makes chunks of text on every core, and takes them in order.
template <class Maker, class Taker>
void forEachChunk(int64_t count, const Maker& make, const Taker& take) {
  const int64_t lead = count > 1 ? 2 * usableCpus() : 0;
  std::deque<std::future<decltype(make(0))>> coming;
  for (int64_t number = 0; number < count; ++number, coming.pop_front()) {
    for (int64_t next = number + std::ssize(coming); next < std::min(count, number + lead + 1);
         ++next) {
      coming.push_back(
          std::async(lead > 0 ? std::launch::async : std::launch::deferred, make, next));
    }
    take(coming.front().get());
  }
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

std::string printable(std::string_view text) {
  std::string cell(text);
  std::ranges::replace_if(
      cell, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
  return cell;
}

size_t lettersIn(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

using NumberText = std::array<char, 32>;

std::string_view numberText(const Cell& cell, bool isForPeople, NumberText& room) {
  char* const start = room.data();
  const auto written = [&](auto number) {
    return std::string_view(start, fmt::format_to(start, FMT_COMPILE("{}"), number));
  };
  if (const auto* const whole = std::get_if<int64_t>(&cell)) return written(*whole);
  if (const auto* const whole = std::get_if<uint64_t>(&cell)) return written(*whole);
  const auto* const real = std::get_if<double>(&cell);
  if (real == nullptr || !std::isfinite(*real)) return {};
  const double magnitude = std::abs(*real);
  if (magnitude < 1e15 && (*real == static_cast<double>(static_cast<int64_t>(*real)) ||
                           (isForPeople && magnitude >= 1e5))) {
    return written(std::llround(*real));
  }
  if (!isForPeople) return written(*real);
  return {start, std::to_chars(start, start + room.size(), *real, std::chars_format::general,
                               kDigitsForPeople)
                     .ptr};
}

}  // namespace

Table::Table(Format format, std::vector<Column> columns)
    : format_(format), columns_(std::move(columns)) {}

void Table::addRows(const Occasion& job, const std::string& file, int64_t count,
                    const RowMaker& make) {
  print_ = job.print;
  unprinted_ += opening();
  if (format_ == Format::Json)
    unprinted_ += fmt::format("{{\"file\": {}, \"rows\": [", jsonString(file));
  const std::string shown = format_ == Format::Aligned && !job.isBatch ? "" : file;
  forEachChunk(
      ceilDiv(count, kRowsInChunk),
      [&](int64_t chunk) {
        return write(shown, (Range{chunk, chunk + 1} * kRowsInChunk).within({0, count}), make);
      },
      [&](Lines lines) {
        if (format_ == Format::Aligned) return waiting_.push_back(std::move(lines));
        print_(std::exchange(unprinted_, ""));
        print_(lines.text);
      });
  if (format_ == Format::Json) unprinted_ += count > 0 ? "\n  ]}" : "]}";
  print_(std::exchange(unprinted_, ""));
}

void Table::addFailure(const std::string& file, const std::string& message) {
  if (format_ != Format::Json) return;
  unprinted_ += opening();
  unprinted_ +=
      fmt::format("{{\"file\": {}, \"error\": {}}}", jsonString(file), jsonString(message));
}

std::string Table::close() {
  if (format_ == Format::Aligned) return closeAligned();
  if (format_ == Format::Csv) return "";
  return files_ == 0 ? "{\"files\": []}\n" : unprinted_ + "\n]}\n";
}

// What comes before a file's rows.
std::string Table::opening() {
  const bool isFirst = files_++ == 0;
  if (format_ == Format::Json) return isFirst ? "{\"files\": [\n  " : ",\n  ";
  if (format_ == Format::Aligned || !isFirst) return "";
  Words names;
  std::ranges::transform(columns_, std::back_inserter(names), &Column::name);
  return join(names, ",") + '\n';
}

// Cells that are to be aligned each end in a tab.
Table::Lines Table::write(const std::string& file, Range rows, const RowMaker& make) const {
  const bool isJson = format_ == Format::Json;
  const bool isAligned = format_ == Format::Aligned;
  const auto quote = isJson ? jsonString : (isAligned ? printable : csvString);
  Words before;
  for (const Column& column : columns_) {
    const char* const comma = before.empty() || isAligned ? "" : ",";
    before.push_back(
        isJson ? fmt::format("{}\"{}\": ", before.empty() ? "\n    {" : ", ", column.name) : comma);
  }
  // Most text is the same as in the row above.
  std::vector<std::pair<std::string_view, std::string>> lastText(columns_.size(), {"", quote("")});
  Lines lines{.widths = std::vector<size_t>(columns_.size()),
              .matters = std::vector<char>(columns_.size())};
  fmt::memory_buffer out;
  std::vector<Cell> cells;
  NumberText room;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    cells.assign(1, file);
    make(row, cells);
    if (isJson && row > 0) out.push_back(',');
    for (size_t column = 0; column < cells.size(); ++column) {
      std::string_view shown;
      const auto* const text = std::get_if<std::string_view>(&cells[column]);
      if (text != nullptr) {
        if (lastText[column].first != *text) lastText[column] = {*text, quote(*text)};
        shown = lastText[column].second;
      } else {
        shown = numberText(cells[column], isAligned, room);
        if (isJson && shown.empty()) shown = "null";
      }
      out.append(before[column]);
      out.append(shown);
      if (!isAligned) continue;
      out.push_back('\t');
      lines.widths[column] =
          std::max(lines.widths[column], text != nullptr ? lettersIn(shown) : shown.size());
      if (!shown.empty() && (text != nullptr || shown != "0")) lines.matters[column] = 1;
    }
    if (!isAligned) out.push_back(isJson ? '}' : '\n');
  }
  lines.text = fmt::to_string(out);
  return lines;
}

// A column of width 0 is left out.
std::string Table::align(const std::string& text, const std::vector<size_t>& widths) const {
  std::string aligned;
  for (size_t at = 0; at < text.size();) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      std::string_view cell(&text[at], text.find('\t', at) - at);
      at += cell.size() + 1;
      if (widths[column] == 0) continue;
      if (cell.empty()) cell = "-";
      const bool isText = columns_[column].isText;
      const size_t spare = widths[column] - (isText ? lettersIn(cell) : cell.size());
      aligned.append(isText ? 0 : spare, ' ')
          .append(cell)
          .append((isText ? spare : 0) + kColumnGap, ' ');
    }
    aligned.resize(aligned.find_last_not_of(' ') + 1);
    aligned += '\n';
  }
  return aligned;
}

std::string Table::closeAligned() {
  if (files_ == 0) return "";
  std::string names;
  std::vector<size_t> widths;
  for (const Column& column : columns_) {
    size_t width = column.name.size();
    bool isShown = !column.isOptional;
    for (const Lines& lines : waiting_) {
      width = std::max(width, lines.widths[widths.size()]);
      isShown |= lines.matters[widths.size()] != 0;
    }
    widths.push_back(isShown ? width : 0);
    names += column.name + '\t';
  }
  print_(align(names, widths));
  forEachChunk(
      std::ssize(waiting_), [&](int64_t chunk) { return align(waiting_[chunk].text, widths); },
      print_);
  return "";
}

}  // namespace gput::cmds
