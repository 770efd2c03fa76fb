#pragma once

#include "cmds/parsing/name_table.h"
#include "cmds/usage.h"

namespace gput::cmds {

// The options that name the labels of a label map, and choose among them.
class LabelOptions {
 public:
  Options options();                   // --names, --show, --hide
  [[nodiscard]] bool isGiven() const;  // any of the three

  // Returns `labels`, marked as a label map, with the table's names and colours in its header (so
  // that segmentStyles() gives them) and every label that is not to be shown set to 0. Returns it
  // unchanged if no option is given.
  [[nodiscard]] Array apply(Graph& graph, const JobIo& job, Array labels) const;

  // For a report, the two halves of apply(), which leave the header as it is. withTable() adds the
  // table's names to a label map's own, and select() sets the hidden labels to 0.
  [[nodiscard]] SegmentNames withTable(const JobIo& job, SegmentNames names) const;
  [[nodiscard]] Array select(Graph& graph, Array labels, const SegmentNames& names) const;

 private:
  const NameTable& tableFor(const JobIo& job) const;

  std::optional<std::string> tableName_;
  Words shown_;
  Words hidden_;

  // The last table that was read. A batch usually shares one, and a pipe can be read only once.
  mutable std::optional<std::string> tablePath_;
  mutable NameTable table_;
};

// Returns a label's name among those from withTable(), or "" if it has none.
std::string_view nameOfLabel(const SegmentNames& names, int64_t layer, long double label);

}  // namespace gput::cmds
