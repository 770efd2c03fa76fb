#include "cmds/parsing/range_options.h"

namespace gput::cmds {
namespace {

class GammaCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "gamma",
        "Brighten or darken by a power",
        {"As `unu gamma`. The samples keep their type, and the ends of the range stay where "
         "they are. A value below the range gives NaN, or 0 in an integer type; `quantize -g` "
         "clamps it instead."},
        {required(gammaOption(gamma_))},
        {{"Brighten a picture:", "gput gamma -g 1.6 -i data/colors.png -o bright.png"}}};
    std::ranges::copy(rangeOptions(range_, "counts as black"), std::back_inserter(usage.options));
    return usage;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::applyGamma(graph, inputs[0], range_, gamma_);
  }

 private:
  ops::Gamma gamma_;
  ops::RangeRequest range_;
};

}  // namespace

std::unique_ptr<Command> makeGamma() { return std::make_unique<GammaCommand>(); }

}  // namespace gput::cmds
