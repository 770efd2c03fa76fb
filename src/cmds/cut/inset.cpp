#include "ops/rearrange/inset.h"
#include "array/keys/keys.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/position.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

// Merges the patch's segments into the input's. A mask that receives other values is no longer one.
Array withSegmentsOf(Graph& graph, Array input, const Header& patch) {
  Header header = input->header();
  if (!isMaskOrLabels(header)) return input;
  if (!isMaskOrLabels(patch) && !isLabelMap(header)) forgetLabels(header);
  if (const auto conflict = mergeSegments(header, patch)) throw Error("{}", *conflict);
  return ops::withHeader(graph, input, std::move(header));
}

class Inset : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Replace a box by another array";
    usage.keywords = "paste insert";
    usage.text = {
        "Pastes a patch into the array. The patch must have the array's type and number of axes. "
        "If it is stored in another orientation, it is first flipped and permuted to match."};
    usage.require(
        "-min,--minimum", "POSITION...",
        "The index at which the patch begins on each axis. M is the last index, and M-2 two before "
        "it.",
        storeEach(corner_, [](const std::string& word) { return Position(word, false); }));
    usage.require(fileOption(FileKind::Array, "-s,--subset",
                             "The patch. If it is -, the incoming array is the patch, and -i names "
                             "the array to change."));
    usage.example("Blur one corner of a volume:",
                  "gput crop -min 0 0 0 -max 40 40 M -i data/txs.nrrd then filter -k gauss:3 then "
                  "inset -s - -min 0 0 0 -i data/txs.nrrd -o blurred.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    if (corner_.size() != input.axes.size()) {
      throw Error("-min needs {} positions, one for each axis of this {} array", input.axes.size(),
                  input.shapeText());
    }
    std::vector<int64_t> corner;
    corner.reserve(corner_.size());
    for (const Position& position : corner_) corner.push_back(position.on(input, corner.size()));
    if (policies.pairsByPosition) return ops::inset(graph, job.input, job.array("-s"), corner);
    const Array patch = ops::alignTo(graph, job.array("-s"), job.input).array;
    return ops::inset(graph, withSegmentsOf(graph, job.input, patch->header()), patch, corner);
  }

  std::vector<Position> corner_;
};

const Verb kInsetVerb("inset", Group::Cut, create<Inset>);

}  // namespace
}  // namespace gput::cmds
