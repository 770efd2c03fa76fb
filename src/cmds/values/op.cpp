#include "array/teem_names.h"
#include "cmds/values/formula_command.h"

namespace gput::cmds {
namespace {

// Takes any of Teem's names for an operator. Returns null for one that only Teem has.
const ops::Operator* parseOperator(const std::string& word, size_t arity, const Words& names) {
  using enum teem::Names;
  const teem::Names among = std::array{UnaryOp, BinaryOp, TernaryOp}[arity - 1];
  const std::optional<std::string> name = teem::find(among, word);
  for (const ops::Operator& known : ops::operatorsOfArity(arity)) {
    if (known.name == lowercase(word) || (name && name == teem::find(among, known.name)))
      return &known;
  }
  if (name) return nullptr;
  throwUnknown("operator", word, names);
}

SampleType floatingTypeOf(const Header& input, const Words& /*words*/) {
  return floatingFor(input.type);
}

void describeArity(size_t arity, Usage& usage) {
  if (arity == 1) {
    usage.summary = "Apply a function, such as sqrt or log, to each voxel";
    usage.keywords = "abs sqrt log exp negate";
    usage.text = {
        "- negates, r is the reciprocal, and rup and rdn round to the nearest integer with halves "
        "going up or down. `exists` is 1 for a finite sample, `if` is 1 for a non-zero one, and 0 "
        "and 1 give that constant. Teem runs the command for rand (uniform), nrand (normal), nerf, "
        "tos and sot."};
    usage.example("Square roots, as floats:",
                  "gput 1op sqrt -t float -i data/txs.nrrd -o root.nrrd");
  } else if (arity == 2) {
    usage.summary = "Combine two arrays, or an array and a number";
    usage.keywords = "add subtract multiply divide noise";
    usage.text = {
        "x multiplies, ^ raises to a power, and % is the integer remainder. spow is sgn(A)|A|^B, "
        "fpow is sgn(A)(1-(1-|A|)^B), and comp is sgn(A-B). Comparisons give a "
        "mask of 0 and 1. `if` gives A where it is neither 0 nor NaN, and `exists` where it is "
        "finite; elsewhere both give B. nrand and rrand add normal or Rician noise with standard "
        "deviation B, and Teem runs them. `calc` does the same with ordinary expressions."};
    usage.example("Make a mask:", "gput 2op gt data/txs.nrrd 500 -o mask.nrrd");
    usage.example(
        "Subtract a volume from its blur:",
        "gput filter -k gauss:3 -i data/txs.nrrd then 2op - - data/txs.nrrd -t float -o dip.nrrd");
  } else {
    usage.summary = "Combine three arrays or numbers";
    usage.keywords = "clamp clip blend";
    usage.text = {
        "A, B and C are LOW VALUE HIGH for clamp, in_op (open interval) and in_cl (closed); WEIGHT "
        "FROM TO for lerp; TEST YES NO for ifelse; and VALUE MEAN SIGMA for gauss and rician. "
        "min_sm, max_sm, lt_sm and gt_sm are smooth versions that compare A with C over a width B. "
        "`exists` gives B where A is finite, else C."};
    usage.example("Clamp to a range:", "gput 3op clamp 100 data/txs.nrrd 900 -o clamped.nrrd");
  }
}

// 1op, 2op and 3op.
class OperatorCommand : public FormulaCommand {
  void describe(Usage& usage) override {
    const size_t arity = verbName[0] - '0';
    formula.constants.resize(arity);
    Words names;
    for (const ops::Operator& known : ops::operatorsOfArity(arity)) names.emplace_back(known.name);

    describeArity(arity, usage);
    usage.text.emplace_back(kFormulaRules);
    const auto setOperator = [=, this](const Words& words) {
      formula.applies = parseOperator(words[0], arity, names);
      if (formula.applies == nullptr) leftToTeem = {.castsResult = true, .typeFor = floatingTypeOf};
    };
    usage.require("", "OPERATOR", "One of: " + join(names, " "), setOperator, names);
    for (size_t slot = 0; slot < arity && arity > 1; ++slot) {
      usage.add(
          operand(slot, std::string(1, "ABC"[slot]),
                  slot > 0 ? "Another operand, like A."
                           : "A file, a number, or - for the incoming array. Arrays must be on the "
                             "same grid, or have one value for each channel."));
    }
    usage.add(typeOption(formula.type, "Type of the result."));
    if (arity < 3) {
      usage.add("-s,--seed", "N", "The seed for a random operator. Default: from the clock.");
    }
    if (arity == 1) return;
    usage.input = MainInput::None;
    usage.add("-w,--which", "N",
              "The operand, from 0, that gives the result its header and type. "
              "Default: the first array.",
              [=, this](const Words& words) {
                const int64_t slot = parseInteger(words[0], -1, static_cast<int64_t>(arity) - 1);
                formula.model = slot < 0 ? std::nullopt : std::optional<size_t>(slot);
              });
    usage.add(channelAxisOption(formula.hints));
  }

  void check() override {
    if (files.arrays.empty()) throw UsageError("at least one operand must be an array");
    if (formula.model && formula.constants[*formula.model]) {
      throw UsageError("-w names an operand that is a number");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::evaluate(graph, job.arrays, formula, policies);
  }
};

const Verb kUnaryOpVerb("1op", Group::Values, create<OperatorCommand>);
const Verb kBinaryOpVerb("2op", Group::Values, create<OperatorCommand>);
const Verb kTernaryOpVerb("3op", Group::Values, create<OperatorCommand>);

}  // namespace
}  // namespace gput::cmds
