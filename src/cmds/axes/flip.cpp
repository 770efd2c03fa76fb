#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Flip : public Command {
 public:
  Usage usage() override {
    return {"flip",
            "Reverse the order along an axis",
            {"As `unu flip`. The direction or spacing is reversed too and the origin moves, so no "
             "sample "
             "changes its place in the world."},
            {axisOption(axis_, "The axis to reverse")},
            {{"Store the slices from the other end:",
              "gput flip -a 2 -i data/txs.nrrd -o flipped.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::flip(graph, inputs[0], axis_.in(inputs[0]->header()));
  }

 private:
  AxisName axis_;
};

}  // namespace

std::unique_ptr<Command> makeFlip() { return std::make_unique<Flip>(); }

}  // namespace gput::cmds
