#include "cmds/parsing/position.h"
#include "cmds/teem/teem_command.h"
#include "core/error.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Crop : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "crop",
        "Cut out a box",
        {"As `unu crop`. Both corners are included, and the origin moves with the box. Of a "
         "raw file, only the part that is needed is read."},
        corners_.options(
            "The first position on each axis. M is the last one, and M-2 two before it.",
            "The last position on each axis. m+9 is nine after -min."),
        {{"Keep ten slices:", "gput crop -min 0 0 20 -max M M m+9 -i data/txs.nrrd -o part.nrrd"}}};
    for (Option& corner : usage.options) corner.required = false;
    usage.options.push_back(teemOption(
        teemInput("-b,--bounds", "In place of -min and -max: the two rows that `acrop -b` saves."),
        true));
    return usage;
  }

  void check() override {
    if (!corners_.isGiven()) throw UsageError("give both -min and -max");
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::crop(graph, inputs[0], corners_.of(inputs[0]->header(), true));
  }

 private:
  Corners corners_;
};

}  // namespace

std::unique_ptr<Command> makeCrop() { return std::make_unique<Crop>(); }

}  // namespace gput::cmds
