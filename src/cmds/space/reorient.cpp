#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Reorient : public Command {
 public:
  Usage usage() override {
    return {
        "reorient",
        "Store the axes in an anatomical order",
        {"Permutes and flips the spatial axes. No sample changes, and none moves in the world. "
         "An oblique volume gets the nearest order and stays oblique; `reslice --upright` "
         "straightens it. The header keeps its space, and channels keep their place."},
        {required({"--to",
                   "CODE",
                   "The side that each axis is to run toward: L or R, P or A, and S or I, in "
                   "any order.",
                   store(sides_, parseSides),
                   {"RAS", "LPS", "LAS"}})},
        {{"Store a volume as most neuroimaging tools like it:",
          "gput reorient --to RAS -i data/txs.nrrd -o ras.nii.gz"},
         {"Make its slices sagittal:", "gput reorient --to PIL -i data/txs.nrrd -o side.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::reorient(graph, inputs[0], Axes(inputs[0]->header()).space, sides_);
  }

 private:
  std::vector<Side> sides_;
};

}  // namespace

std::unique_ptr<Command> makeReorient() { return std::make_unique<Reorient>(); }

}  // namespace gput::cmds
