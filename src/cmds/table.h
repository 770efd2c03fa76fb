#pragma once

#include <cmath>
#include <variant>

#include "cmds/command.h"

namespace gput::cmds {

// Nothing, as NaN is too; a number; or text.
using Cell = std::variant<std::monostate, int64_t, uint64_t, double, std::string_view>;

// For a label, or a sample of an integer type.
inline Cell wholeCell(long double number) {
  if (std::isnan(number)) return {};
  return number < 0 ? Cell(static_cast<int64_t>(number)) : Cell(static_cast<uint64_t>(number));
}

struct Column {
  std::string name;

  // Set when a table for people leaves it out unless a cell is neither empty nor 0.
  bool isOptional = false;

  // For people, it is aligned to the left.
  bool isText = false;
};

// The rows of every file of a batch, under one line of names. The first column is the file's.
class Table {
 public:
  enum class Format { Aligned, Csv, Json };

  // Appends the cells of a row, but for the file. Several threads call it at once.
  using RowMaker = std::function<void(int64_t row, std::vector<Cell>& cells)>;

  Table(Format format, std::vector<Column> columns);

  // Prints them, unless they are to be aligned with those to come.
  void addRows(const Occasion& job, const std::string& file, int64_t count, const RowMaker& make);
  void addFailure(const std::string& file, const std::string& message);

  // Returns what is left to print.
  std::string close();

 private:
  struct Lines {
    std::string text;

    // To be aligned: the widest cell of each column, and whether any says something.
    std::vector<size_t> widths;
    std::vector<char> matters;
  };

  [[nodiscard]] Lines write(const std::string& file, Range rows, const RowMaker& make) const;
  [[nodiscard]] std::string align(const std::string& text, const std::vector<size_t>& widths) const;
  std::string opening();
  std::string closeAligned();

  Format format_;
  std::vector<Column> columns_;
  std::function<void(std::string_view)> print_;
  std::string unprinted_;
  int64_t files_ = 0;
  std::vector<Lines> waiting_;
};

}  // namespace gput::cmds
