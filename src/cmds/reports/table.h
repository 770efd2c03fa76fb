#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cmds/command.h"

namespace gput::cmds {

struct Column {
  std::string name;

  // If true, an aligned table leaves the column out when all its cells are empty or 0.
  bool isOptional = false;

  // If true, an aligned table aligns it to the left.
  bool isText = false;
};

enum class TableFormat { Aligned, Csv, JsonRows };

// Formats cells into a text buffer, row after row. For an aligned table, each cell ends in a tab.
class CellWriter {
 public:
  CellWriter(TableFormat format, std::span<const Column> columns);

  void empty();
  void integer(int64_t number);
  void real(double number);          // an empty cell unless it is finite
  void text(std::string_view cell);  // the text must outlive this writer

  // Writes any 64-bit integer, signed or not, with all its digits.
  void wideInteger(long double number);

  // Writes a cell for each value of a JSON object or array, which must outlive this writer.
  void values(const nlohmann::ordered_json& object);

 private:
  friend class ReportTable;

  struct ColumnState {
    std::string before;

    // A cache, since most text is the same as in the row above.
    std::string_view lastText;
    std::string lastQuoted;

    size_t width = 0;
    bool matters = false;
  };

  // open() returns where a cell's text goes, with room for `mostBytes`; close() ends the cell.
  char* open(size_t mostBytes);
  void close(const char* start, char* end);

  TableFormat format_;
  std::vector<ColumnState> columns_;
  size_t column_ = 0;
  std::string text_;
  size_t used_ = 0;
};

// Prints the rows of every file of a batch as one table, CSV or JSON. The first column is the file.
// CSV gets a last column, "error", which is empty except in the one row of a file that failed.
class ReportTable {
 public:
  // Writes one row's cells, all but the first. Several threads call it at once.
  using RowMaker = std::function<void(int64_t row, CellWriter& cells)>;

  ReportTable(TableFormat format, std::vector<Column> columns);

  // Prints one file's rows. An aligned table keeps them until close(), to find the column widths.
  void addRows(const ReportContext& job, const std::string& file, int64_t count,
               const RowMaker& make);
  void addFailure(const std::string& file, const std::string& message);

  // Returns what is left to print. Further rows begin a new table.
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

// Returns the columns for rows that are written by CellWriter::values(): the file, and each key.
std::vector<Column> columnsFor(const nlohmann::ordered_json& row);

// Returns the text with each control character replaced by a space.
std::string printable(std::string_view text);

}  // namespace gput::cmds
