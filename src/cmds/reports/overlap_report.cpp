#include "cmds/reports/overlap_report.h"

#include "cmds/parsing/label_options.h"

namespace gput::cmds {
namespace {

// JSON holds every whole number of 64 bits, signed or not.
Json labelOf(const ops::Overlap& overlap) {
  return overlap.label < 0 ? Json(static_cast<int64_t>(overlap.label))
                           : Json(static_cast<uint64_t>(overlap.label));
}

Json textOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

std::array<double, 4> measuresOf(const ops::SurfaceDistances& found) {
  return {found.hausdorff, found.hausdorff95, found.mean, found.dice};
}

}  // namespace

Words OverlapReport::columns(bool hasSurfaces) {
  Words keys{"label", "layer", "name", "dice", "in_a", "in_b", "in_both"};
  if (hasSurfaces) keys.insert(keys.end(), {"hausdorff", "hd95", "assd", "surface_dice", "unit"});
  return keys;
}

Json OverlapReport::facts(size_t row) const {
  const ops::Overlap& overlap = overlaps[row];
  const Words keys = columns(!distances.empty());
  Json entry;
  const auto add = [&](Json value) { entry.emplace(keys[entry.size()], std::move(value)); };
  add(labelOf(overlap));
  add(overlap.layer);
  add(textOrNull(nameOfLabel(names, overlap.layer, overlap.label)));
  add(overlap.dice());
  std::ranges::for_each(overlap.counts, add);
  if (distances.empty()) return entry;
  std::ranges::for_each(measuresOf(distances[row]), add);
  add(textOrNull(unit));
  return entry;
}

void OverlapReport::writeCells(size_t row, CellWriter& cells) const {
  const ops::Overlap& overlap = overlaps[row];
  cells.wideInteger(overlap.label);
  cells.integer(overlap.layer);
  cells.text(nameOfLabel(names, overlap.layer, overlap.label));
  cells.real(overlap.dice());
  for (const int64_t count : overlap.counts) cells.integer(count);
  if (distances.empty()) return;
  for (const double measure : measuresOf(distances[row])) {
    // A mean would pass over an empty cell.
    std::isinf(measure) ? cells.text("inf") : cells.real(measure);
  }
  cells.text(unit);
}

std::string OverlapReport::lines() const {
  const std::string suffix = unit.empty() ? "" : " " + printable(unit);
  std::string text;
  for (size_t row = 0; row < overlaps.size(); ++row) {
    const ops::Overlap& overlap = overlaps[row];
    text += "\nlabel " + labelOf(overlap).dump();
    if (overlaps.back().layer > 0) text += fmt::format(" of layer {}", overlap.layer);
    const std::string_view name = nameOfLabel(names, overlap.layer, overlap.label);
    if (!name.empty()) text += fmt::format(" ({})", printable(name));
    text += fmt::format(": Dice {:.6f}; {} in A, {} in B, {} in both", overlap.dice(),
                        overlap.counts[0], overlap.counts[1], overlap.counts[2]);
    if (distances.empty()) continue;
    const auto [most, percentile, mean, dice] = distances[row];
    text += fmt::format("; Hausdorff {1:g}{0}, HD95 {2:g}{0}, ASSD {3:g}{0}; surface Dice {4:.6f}",
                        std::isinf(most) ? "" : suffix, most, percentile, mean, dice);
  }
  return text;
}

}  // namespace gput::cmds
