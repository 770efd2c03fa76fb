#include <fmt/core.h>

#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Swap : public Command {
 public:
  Usage usage() override {
    return {"swap",
            "Exchange two axes",
            {"As `unu swap`: a `permute` of two axes."},
            {required({"-a,--axis", "A B", "The two axes; the fastest is 0.",
                       storeEach(axes_, parseAxis)})},
            {{"Transpose each slice:", "gput swap -a 0 1 -i data/txs.nrrd -o swapped.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    std::ignore = input.axisAt(std::ranges::max(axes_));
    std::vector<size_t> order = ops::axesInOrder(input.axes.size());
    std::swap(order[axes_[0]], order[axes_[1]]);
    return ops::permute(graph, inputs[0], order, "swap", fmt::format("{},{}", axes_[0], axes_[1]));
  }

 private:
  std::vector<size_t> axes_{0, 0};
};

}  // namespace

std::unique_ptr<Command> makeSwap() { return std::make_unique<Swap>(); }

}  // namespace gput::cmds
