#include "cmds/parsing/range_options.h"

namespace gput::cmds {
namespace {

class GammaCommand : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Brighten or darken by a gamma curve";
    usage.keywords = "brighten darken invert";
    usage.text = {
        "Scales the range from -min to -max onto 0 to 1, raises it to the power 1/GAMMA, and "
        "scales it back. Values below the range become its low end."};
    usage.require(gammaOption(gamma_));
    usage.add(typeOption(type_,
                         "Type of the result. Default: the input's, but float for integers; saving "
                         "as a picture rounds them again."));
    usage.add(rangeOptions(range_, "counts as black", policies));
    usage.example("Brighten a picture:", "gput gamma -g 1.6 -i data/colors.png -o bright.png");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::applyGamma(graph, job.input, range_, gamma_, type_, policies);
  }

  ops::Gamma gamma_;
  std::optional<SampleType> type_;
  ops::RangeParams range_;
};

const Verb kGammaVerb("gamma", Group::Values, create<GammaCommand>);

}  // namespace
}  // namespace gput::cmds
