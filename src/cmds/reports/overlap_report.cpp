#include "cmds/reports/overlap_report.h"

#include "cmds/parsing/label_options.h"
#include "cmds/reports/table.h"

namespace gput::cmds {
namespace {

// JSON holds every whole number of 64 bits, signed or not.
Json labelOf(const ops::Overlap& overlap) {
  return overlap.label < 0 ? Json(static_cast<int64_t>(overlap.label))
                           : Json(static_cast<uint64_t>(overlap.label));
}

}  // namespace

Json overlapFacts(const ops::Overlap& overlap, const SegmentNames& names) {
  const std::string_view name = nameOfLabel(names, overlap.layer, overlap.label);
  return {{"label", labelOf(overlap)},
          {"layer", overlap.layer},
          {"name", name.empty() ? Json() : Json(name)},
          {"dice", overlap.dice()},
          {"in_a", overlap.counts[0]},
          {"in_b", overlap.counts[1]},
          {"in_both", overlap.counts[2]}};
}

std::string overlapLines(const std::vector<ops::Overlap>& overlaps, const SegmentNames& names) {
  std::string text;
  for (const ops::Overlap& overlap : overlaps) {
    text += "\nlabel " + labelOf(overlap).dump();
    if (overlaps.back().layer > 0) text += fmt::format(" of layer {}", overlap.layer);
    const std::string_view name = nameOfLabel(names, overlap.layer, overlap.label);
    if (!name.empty()) text += fmt::format(" ({})", printable(name));
    text += fmt::format(": Dice {:.6f}; {} in A, {} in B, {} in both", overlap.dice(),
                        overlap.counts[0], overlap.counts[1], overlap.counts[2]);
  }
  return text;
}

}  // namespace gput::cmds
