#include "base/error.h"
#include "cmds/parsing/position.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Slice : public Command {
 public:
  Usage usage() override {
    return {"slice",
            "Take one position of an axis",
            {"As `unu slice`. The axis is dropped, and the origin moves to the slice. Of a raw "
             "file, only the part that is needed is read."},
            {required({"-a,--axis", "AXIS...",
                       "The axis, or several: numbers from 0, the fastest, or x, y or z.",
                       storeEach(axes_, parseAxisName)}),
             required({"-p,--position", "POSITION...",
                       "One for each axis. M is the last, and M-2 two before it.",
                       storeEach(positions_,
                                 [](const std::string& word) { return Position(word, false); })})},
            {{"Look at slice 30:", "gput slice -a 2 -p 30 -i data/txs.nrrd -o slice.png"}}};
  }

  void check() override {
    if (axes_.size() != positions_.size()) throw UsageError("-a and -p need as many values each");
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    const std::vector<size_t> axes = numbersOf(axes_, input);
    checkDistinctAxes(axes);
    Box box = Box::whole(input);
    for (size_t i = 0; i < axes_.size(); ++i) {
      const int64_t position = positions_[i].on(input, axes[i]);
      box[axes[i]] = {position, position + 1};
    }
    return ops::slice(graph, inputs[0], box, axes);
  }

 private:
  std::vector<AxisName> axes_;
  std::vector<Position> positions_;
};

}  // namespace

std::unique_ptr<Command> makeSlice() { return std::make_unique<Slice>(); }

}  // namespace gput::cmds
