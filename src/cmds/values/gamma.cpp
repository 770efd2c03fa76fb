#include "cmds/parsing/range_options.h"

namespace gput::cmds {
namespace {

class GammaCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "gamma",
        "Brighten or darken by a power",
        {"The ends of the range stay where they are, and a value below it becomes its low end."},
        {required(gammaOption(gamma_)),
         typeOption(type_,
                    "Type of the result. Default: float for integers, which a picture format "
                    "rounds again.")},
        {{"Brighten a picture:", "gput gamma -g 1.6 -i data/colors.png -o bright.png"}}};
    std::ranges::copy(rangeOptions(range_, "counts as black", setting.asUnu),
                      std::back_inserter(usage.options));
    return usage;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::applyGamma(graph, inputs[0], range_, gamma_, type_, setting.asUnu);
  }

 private:
  ops::Gamma gamma_;
  std::optional<SampleType> type_;
  ops::RangeRequest range_;
};

}  // namespace

std::unique_ptr<Command> makeGamma() { return std::make_unique<GammaCommand>(); }

}  // namespace gput::cmds
