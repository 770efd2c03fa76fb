#include "cmds/parsing/position.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Slice : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Take one slice, channel or time point";
    usage.keywords = "extract frame channel plane";
    usage.text = {
        "Keeps one index of an axis, and drops that axis. The origin moves to the slice. From an "
        "uncompressed file, only the part that is needed is read."};
    usage.require("-a,--axis", "AXIS...",
                  "The axis, or several: x, y, z, c, t, or their numbers from 0.",
                  storeEach(axes_, parseAxisName));
    usage.require(
        "-p,--position", "POSITION...",
        "The index to keep on each of those axes, from 0. M is the last, and M-2 two before it.",
        storeEach(positions_, [](const std::string& word) { return Position(word, false); }));
    usage.example("Look at slice 30:", "gput slice -a 2 -p 30 -i data/txs.nrrd -o slice.png");
  }

  void check() override {
    if (axes_.size() != positions_.size()) throw UsageError("-a and -p need as many values each");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    const std::vector<size_t> axes = numbersOf(axes_, input);
    checkDistinctAxes(axes);
    Box box = Box::whole(input);
    for (size_t i = 0; i < axes_.size(); ++i) {
      const int64_t position = positions_[i].on(input, axes[i]);
      box[axes[i]] = {position, position + 1};
    }
    return ops::slice(graph, job.input, box, axes);
  }

  std::vector<AxisName> axes_;
  std::vector<Position> positions_;
};

const Verb kSliceVerb("slice", Group::Cut, create<Slice>);

}  // namespace
}  // namespace gput::cmds
