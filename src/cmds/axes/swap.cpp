#include <fmt/core.h>

#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Swap : public Command {
 public:
  Usage usage() override {
    return {
        "swap",
        "Exchange two axes",
        {"As `unu swap`: a `permute` of two axes."},
        {required({"-a,--axis", "A B", "The two axes: numbers from 0, the fastest, or x, y or z.",
                   storeEach(axes_, parseAxisName)})},
        {{"Transpose each slice:", "gput swap -a 0 1 -i data/txs.nrrd -o swapped.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    const std::vector<size_t> axes = numbersOf(axes_, input);
    std::ignore = input.axisAt(std::ranges::max(axes));
    std::vector<size_t> order = ops::axesInOrder(input.axes.size());
    std::swap(order[axes[0]], order[axes[1]]);
    return ops::permute(graph, inputs[0], order, "swap", fmt::format("{},{}", axes[0], axes[1]));
  }

 private:
  std::vector<AxisName> axes_;
};

}  // namespace

std::unique_ptr<Command> makeSwap() { return std::make_unique<Swap>(); }

}  // namespace gput::cmds
