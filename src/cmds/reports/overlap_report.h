#pragma once

#include "array/keys/keys.h"
#include "cmds/reports/json.h"
#include "cmds/reports/table.h"
#include "ops/surface/surface_distances.h"

namespace gput::cmds {

// What `diff --labels` says of each label.
struct OverlapReport {
  static Words columns(bool hasSurfaces);

  // True if one array has only the label 1 and the other only 255, as Fiji writes a mask.
  [[nodiscard]] bool areMasksOfOneAnd255() const {
    return overlaps.size() == 2 && overlaps[0].label == 1 && overlaps[1].label == 255 &&
           (overlaps[0].counts[0] + overlaps[1].counts[1] == 0 ||
            overlaps[0].counts[1] + overlaps[1].counts[0] == 0);
  }

  // One label's entry in JSON, and its cells in CSV. An infinite distance is null, or inf.
  [[nodiscard]] Json facts(size_t row) const;
  void writeCells(size_t row, CellWriter& cells) const;

  // A line of text for each label, each after a newline.
  [[nodiscard]] std::string lines() const;

  std::vector<ops::Overlap> overlaps;
  SegmentNames names;

  // With --surface: one for each of the overlaps, and their unit.
  std::vector<ops::SurfaceDistances> distances;
  std::string unit;
};

}  // namespace gput::cmds
