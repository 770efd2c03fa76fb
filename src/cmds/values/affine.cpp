#include "cmds/values/formula_command.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

class Affine : public FormulaCommand {
 public:
  Affine() : FormulaCommand(5) {}

  Usage usage() override {
    return {"affine",
            "Map one range of values onto another",
            {"Each operand is a file, a number, or - for the incoming array. Of five numbers, Teem "
             "prints the result.",
             kFormulaRules},
            {operandOption(0, "LOW", "The value that becomes NEWLOW."),
             operandOption(1, "VALUE", "What is mapped."),
             operandOption(2, "HIGH", "The value that becomes NEWHIGH."),
             operandOption(3, "NEWLOW", "The start of the new range."),
             operandOption(4, "NEWHIGH", "Its end."),
             typeOption(formula.type, "Type of the result."),
             {"-clamp",
              "BOOL",
              "Whether to clamp to the new range. Default: false.",
              store(clamps_, parseBool),
              {"true", "false"}},
             channelAxisOption(formula.hints)},
            {{"Scale 0 to 1000 onto 0 to 1:",
              "gput affine 0 data/txs.nrrd 1000 0 1  -clamp true -o unit.nrrd"}}};
  }

  void check() override {
    if (!sortOperands()) throw LeftToTeem();
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::affine(graph, inputs, formula, clamps_);
  }

 private:
  bool clamps_ = false;
};

}  // namespace

std::unique_ptr<Command> makeAffine() { return std::make_unique<Affine>(); }

}  // namespace gput::cmds
