#include "cmds/values/formula_command.h"

namespace gput::cmds {
namespace {

class Affine : public FormulaCommand {
  void describe(Usage& usage) override {
    formula.constants.resize(5);
    usage.summary = "Map one range of values linearly onto another";
    usage.keywords = "rescale normalize";
    usage.text = {
        "Maps VALUE linearly, so that LOW becomes NEWLOW and HIGH becomes NEWHIGH. Each operand is "
        "a file, a number, or - for the incoming array. If all five are numbers, it prints the "
        "result. For a spatial affine transform, see `reslice`.",
        kFormulaRules};
    usage.add(operand(0, "LOW", "The value that becomes NEWLOW."));
    usage.add(operand(1, "VALUE", "The values to map."));
    usage.add(operand(2, "HIGH", "The value that becomes NEWHIGH."));
    usage.add(operand(3, "NEWLOW", "The start of the new range."));
    usage.add(operand(4, "NEWHIGH", "The end of the new range."));
    usage.add(typeOption(formula.type, "Type of the result."));
    usage.add("-clamp", "BOOL", "Whether to clamp to the new range. Default: false.",
              store(clamps_, parseBool), {"true", "false"});
    usage.add(channelAxisOption(formula.hints));
    usage.example("Scale 0 to 1000 onto 0 to 1:",
                  "gput affine 0 data/txs.nrrd 1000 0 1 -clamp true -o unit.nrrd");
    usage.input = MainInput::None;
  }

  void check() override {
    if (files.arrays.empty()) leftToTeem.emplace();
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::affine(graph, job.arrays, formula, policies, clamps_);
  }

  bool clamps_ = false;
};

const Verb kAffineVerb("affine", Group::Values, create<Affine>);

}  // namespace
}  // namespace gput::cmds
