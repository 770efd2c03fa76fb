#include "pipeline/notes.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gput::pipeline {

std::vector<std::string> notesOn(const Chain& chain, const FileHeader* file, bool isPng) {
  std::vector<std::string> notes;
  const auto add = [&](const std::string& note) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  };
  DroppedKeys dropped = file != nullptr ? file->droppedKeys : DroppedKeys();
  for (const Link& link : chain.links()) {
    if (link.file) continue;
    const Derivation& derivation = link.stage->derivation;
    if (derivation.values == Derivation::Values::Blended &&
        isLabelMap(link.inputHeaders[derivation.input])) {
      add("this is a label map, and blending its values makes up labels; " +
          derivation.withoutBlending);
    }
    std::ranges::for_each(link.stage->notes, add);
    dropped.insert(link.droppedKeys.begin(), link.droppedKeys.end());
  }
  if (file == nullptr) return notes;

  if (dropped.contains("SegmentN_*")) {
    std::erase_if(dropped,
                  [](auto& name) { return name.starts_with("Segment") && !name.ends_with('*'); });
  }
  if (!dropped.empty()) {
    add(fmt::format("dropped key/values that are not true of the result: {}",
                    fmt::join(dropped, ", ")));
  }
  const Axis& first = file->header.axes[0];
  if (isPng && file->header.axes.size() == 3 && (first.kind == "list" || first.kind == "time")) {
    add(fmt::format(
        "the {} positions of a {} axis became the PNG's {}; for a picture of each, put {{frame}} "
        "in -o or use `slice -a 0`",
        first.size, first.kind,
        first.size == 3   ? "colours"
        : first.size == 2 ? "grey and alpha"
                          : "colours and alpha"));
  }
  return notes;
}

}  // namespace gput::pipeline
