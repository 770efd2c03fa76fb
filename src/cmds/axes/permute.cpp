#include <fmt/ranges.h>

#include "base/error.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Permute : public Command {
 public:
  Usage usage() override {
    return {"permute",
            "Put the axes in another order",
            {"As `unu permute`. Each axis keeps its direction, spacing and kind. An array that "
             "does not fit in "
             "--memory goes through a temporary file under TMPDIR."},
            {required({"-p,--permute", "AXIS...",
                       "Every axis of the input, in the result's order; the fastest is 0.",
                       storeEach(order_, parseAxis)})},
            {{"Make z the fastest axis and x the slowest:",
              "gput permute -p 2 1 0 -i data/txs.nrrd -o zyx.nrrd"}}};
  }

  void check() override {
    if (!std::ranges::is_permutation(order_, ops::axesInOrder(order_.size()))) {
      throw UsageError("-p must name each axis from 0 to {} once", order_.size() - 1);
    }
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    if (order_.size() != input.axes.size()) {
      throw Error("-p has {} values, but this {} array has {} axes", order_.size(),
                  input.shapeText(), input.axes.size());
    }
    if (std::ranges::is_sorted(order_)) return inputs[0];
    return ops::permute(graph, inputs[0], order_, "permute",
                        fmt::format("{}", fmt::join(order_, ",")));
  }

 private:
  std::vector<size_t> order_;
};

}  // namespace

std::unique_ptr<Command> makePermute() { return std::make_unique<Permute>(); }

}  // namespace gput::cmds
