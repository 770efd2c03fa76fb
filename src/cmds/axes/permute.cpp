#include <fmt/ranges.h>

#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Permute : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Put the axes in another order";
    usage.keywords = "transpose reorder";
    usage.text = {
        "Each axis keeps its direction, spacing and kind, so no voxel moves in the world. An array "
        "that does not fit in --memory may go through a temporary file under TMPDIR."};
    usage.require("-p,--permute", "AXIS...",
                  "The number of each input axis, in the order that the result should have. Axis 0 "
                  "varies fastest in the file.",
                  storeEach(order_, parseAxis));
    usage.example("Make z the fastest axis and x the slowest:",
                  "gput permute -p 2 1 0 -i data/txs.nrrd -o zyx.nrrd");
  }

  void check() override {
    if (!std::ranges::is_permutation(order_, ops::axesInOrder(order_.size()))) {
      throw UsageError("-p must name each axis from 0 to {} once", order_.size() - 1);
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    if (order_.size() != input.axes.size()) {
      throw Error("-p has {} values, but this {} array has {} axes", order_.size(),
                  input.shapeText(), input.axes.size());
    }
    if (std::ranges::is_sorted(order_)) return job.input;
    return ops::permute(graph, job.input, order_, "permute",
                        fmt::format("{}", fmt::join(order_, ",")));
  }

  std::vector<size_t> order_;
};

const Verb kPermuteVerb("permute", Group::Axes, create<Permute>);

}  // namespace
}  // namespace gput::cmds
