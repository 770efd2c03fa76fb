#include <fmt/core.h>

#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Swap : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Exchange two axes";
    usage.keywords = "transpose";
    usage.text = {"The same as a `permute` that exchanges two axes. No voxel moves in the world."};
    usage.require("-a,--axis", "A B", "The two axes: x, y, z, c, t, or their numbers from 0.",
                  storeEach(axes_, parseAxisName));
    usage.example("Transpose each slice:", "gput swap -a 0 1 -i data/txs.nrrd -o swapped.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    const std::vector<size_t> axes = numbersOf(axes_, input);
    std::ignore = input.axisAt(std::ranges::max(axes));
    std::vector<size_t> order = ops::axesInOrder(input.axes.size());
    std::swap(order[axes[0]], order[axes[1]]);
    return ops::permute(graph, job.input, order, "swap", fmt::format("{},{}", axes[0], axes[1]));
  }

  std::vector<AxisName> axes_;
};

const Verb kSwapVerb("swap", Group::Axes, create<Swap>);

}  // namespace
}  // namespace gput::cmds
