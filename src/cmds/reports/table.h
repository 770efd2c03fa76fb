#pragma once

#include "cmds/command.h"

namespace gput::cmds {

struct Column {
  std::string name;

  // Set when a table for people leaves it out unless a cell is neither empty nor 0.
  bool isOptional = false;

  // For people, it is aligned to the left.
  bool isText = false;
};

enum class TableFormat { Aligned, Csv, JsonRows };

// Writes cells, row after row. Those that are to be aligned each end in a tab.
class CellWriter {
 public:
  CellWriter(TableFormat format, std::span<const Column> columns);

  void none();
  void whole(int64_t number);
  void real(double number);          // as none, unless it is finite
  void text(std::string_view cell);  // as none, if it is empty; it must outlast this writer

  // For a label, or a sample of an integer type.
  void huge(long double number);

 private:
  friend class Table;

  struct ColumnState {
    std::string before;

    // Most text is the same as in the row above.
    std::string_view lastText;
    std::string lastQuoted;

    size_t width = 0;
    bool matters = false;
  };

  // A cell lies between these two.
  char* open(size_t mostBytes);
  void close(const char* start, char* end);

  TableFormat format_;
  std::vector<ColumnState> columns_;
  size_t column_ = 0;
  std::string text_;
  size_t used_ = 0;
};

// The rows of every file of a batch, under one line of names. The first column is the file's.
class Table {
 public:
  // Writes the cells of a row, but for the file. Several threads call it at once.
  using RowMaker = std::function<void(int64_t row, CellWriter& cells)>;

  Table(TableFormat format, std::vector<Column> columns);

  // Prints them, unless they are to be aligned with those to come.
  void addRows(const ReportContext& job, const std::string& file, int64_t count,
               const RowMaker& make);
  void addFailure(const std::string& file, const std::string& message);

  // Returns what is left to print.
  std::string close();

 private:
  [[nodiscard]] std::string align(std::string_view cells, const std::vector<size_t>& widths) const;
  std::string opening();
  void printAligned();

  TableFormat format_;
  std::vector<Column> columns_;
  std::function<void(std::string_view)> print_;
  std::string unprinted_;
  int64_t files_ = 0;
  std::vector<CellWriter> waiting_;
};

// With a space for each control character.
std::string printable(std::string_view text);

}  // namespace gput::cmds
