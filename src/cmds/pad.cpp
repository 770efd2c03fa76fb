#include "cmds/parsing/position.h"
#include "core/error.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Pad : public Command {
 public:
  Usage usage() override {
    Usage usage{"pad",
                "Add samples round the edges",
                {"As `unu pad`. The corners are positions in the input, at or beyond its own, and "
                 "the origin "
                 "moves so that no sample changes its place in the world."},
                corners_.options("The first position on each axis: 0 or less.",
                                 "The last position on each axis: M, the input's last, or M+2, two "
                                 "after it. m+9 is nine after -min."),
                {{"Add a border of zeros to each slice:",
                  "gput pad -min -8 -8 0 -max M+8 M+8 M -b pad -i data/txs.nrrd -o wider.nrrd"}}};
    const Words boundaries(ops::kBoundaryNames.begin(), ops::kBoundaryNames.end() - 1);
    usage.options.push_back(choiceOption(
        "-b,--boundary", "BOUNDARY",
        "What to add: bleed repeats the edge, wrap the other side, mirror a reflection, "
        "pad the value of -v. Default: bleed.",
        edges_.boundary, boundaries));
    usage.options.push_back(edgeOptions(edges_).back());
    return usage;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    const Box box = corners_.of(input, false);
    for (size_t axis = 0; axis < box.axes.size(); ++axis) {
      if (box[axis].contains({0, input.axes[axis].size})) continue;
      throw Error("{} to {} leaves out part of axis {}, which runs from 0 to {}; `crop` cuts",
                  box[axis].begin, box[axis].end - 1, axis, input.axes[axis].size - 1);
    }
    return ops::pad(graph, inputs[0], box, edges_);
  }

 private:
  Corners corners_;
  ops::Edges edges_;
};

}  // namespace

std::unique_ptr<Command> makePad() { return std::make_unique<Pad>(); }

}  // namespace gput::cmds
