#include "array/teem_names.h"
#include "base/error.h"
#include "cmds/values/formula_command.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

// By any of Teem's names for it.
const ops::Operator& parseOperator(const std::string& word, size_t arity, const Words& names) {
  using enum teem::Names;
  const teem::Names among = std::array{UnaryOp, BinaryOp, TernaryOp}[arity - 1];
  const std::optional<std::string> name = teem::find(among, word);
  for (const ops::Operator& known : ops::operatorsOfArity(arity)) {
    if (known.name == lowercase(word) || (name && name == teem::find(among, known.name)))
      return known;
  }
  if (name)
    throw LeftToTeem(false, {},
                     [](const Header& input, const Words&) { return floatingFor(input.type); });
  throwUnknown("operator", word, names);
}

Usage describe(size_t arity) {
  if (arity == 1) {
    return {
        "1op",
        "Apply a function to each sample",
        {"r is the reciprocal, rup and rdn round halves up or down, and exists is 1 for a finite "
         "sample. Teem runs the command for rand (uniform), nrand (normal), nerf, tos and sot."},
        {},
        {{"Square roots, as floats:", "gput 1op sqrt -t float -i data/txs.nrrd -o root.nrrd"}}};
  }
  if (arity == 2) {
    return {"2op",
            "Combine two arrays, or an array and a number",
            {"x multiplies, ^ raises to a power, and % is the integer remainder. Comparisons give "
             "a mask of 0 and 1. `if` and `exists` give A when it is neither 0 nor NaN, or is "
             "finite, and otherwise B. Teem runs "
             "the command for nrand and rrand, which add normal or Rician noise of deviation B."},
            {},
            {{"Make a mask:", "gput 2op gt data/txs.nrrd 500 -o mask.nrrd"},
             {"Subtract a volume from its blur:",
              "gput filter -k gauss:3 -i data/txs.nrrd then 2op - - data/txs.nrrd -t float -o "
              "dip.nrrd"}}};
  }
  return {
      "3op",
      "Combine three arrays or numbers",
      {"clamp is LOW VALUE HIGH, lerp is WEIGHT FROM TO, ifelse is TEST YES NO, in_op and in_cl "
       "are LOW VALUE HIGH, and gauss and rician are VALUE MEAN SIGMA. The smooth operators "
       "take their width as B."},
      {},
      {{"Clamp to a range:", "gput 3op clamp 100 data/txs.nrrd 900 -o clamped.nrrd"}}};
}

// 1op, 2op and 3op.
class OperatorCommand : public FormulaCommand {
 public:
  using FormulaCommand::FormulaCommand;

  Usage usage() override {
    const size_t arity = this->arity();
    Words names;
    for (const ops::Operator& known : ops::operatorsOfArity(arity)) names.emplace_back(known.name);

    Usage usage = describe(arity);
    usage.paragraphs.insert(usage.paragraphs.begin(), kFormulaRules);
    usage.options = {required({"", "OPERATOR", "One of: " + join(names, " "),
                               [=, this](const Words& words) {
                                 formula.applies = &parseOperator(words[0], arity, names);
                               },
                               names})};
    for (size_t slot = 0; slot < arity && arity > 1; ++slot) {
      usage.options.push_back(
          operandOption(slot, std::string(1, "ABC"[slot]),
                        slot > 0 ? "Likewise."
                                 : "A file, a number, or - for the incoming array. Arrays lie on "
                                   "one grid, or have one value for each channel."));
    }
    usage.options.push_back(typeOption(formula.type, "Type of the result."));
    if (arity < 3) {
      usage.options.push_back({"-s,--seed", "N", "For a random operator. Default: from the clock.",
                               [](const Words&) {}});
    }
    if (arity == 1) return usage;
    usage.options.push_back({"-w,--which", "N",
                             "The operand, from 0, that gives the result its header and type. "
                             "Default: the first array.",
                             [=, this](const Words& words) {
                               const int64_t slot =
                                   parseInteger(words[0], -1, static_cast<int64_t>(arity) - 1);
                               formula.model =
                                   slot < 0 ? std::nullopt : std::optional<size_t>(slot);
                             }});
    usage.options.push_back(channelAxisOption(formula.hints));
    return usage;
  }

  void check() override {
    if (!sortOperands()) throw UsageError("at least one operand must be an array");
    if (formula.model && formula.constants[*formula.model]) {
      throw UsageError("-w names an operand that is a number");
    }
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::evaluate(graph, inputs, formula);
  }
};

}  // namespace

std::unique_ptr<Command> makeUnaryOp() { return std::make_unique<OperatorCommand>(1); }
std::unique_ptr<Command> makeBinaryOp() { return std::make_unique<OperatorCommand>(2); }
std::unique_ptr<Command> makeTernaryOp() { return std::make_unique<OperatorCommand>(3); }

}  // namespace gput::cmds
