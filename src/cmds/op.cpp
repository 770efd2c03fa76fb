#include <filesystem>
#include <numbers>

#include "cmds/parsing/options.h"
#include "core/error.h"
#include "ops/pointwise/arithmetic.h"

namespace gput::cmds {
namespace {

// As in unu, a file of that name comes first.
std::optional<double> constantOf(const std::string& word) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(word, absent)) return std::nullopt;
  if (word == "pi" || word == "-pi") return word == "pi" ? std::numbers::pi : -std::numbers::pi;
  return toNumber(word);
}

Usage describe(size_t arity) {
  if (arity == 1) {
    return {
        "1op",
        "Apply a function to each sample",
        {"r is the reciprocal, rup and rdn round halves up or down, and exists is 1 for a finite "
         "sample."},
        {},
        {{"Square roots, as floats:", "gput 1op sqrt -t float -i data/txs.nrrd -o root.nrrd"}}};
  }
  if (arity == 2) {
    return {
        "2op",
        "Combine two arrays, or an array and a number",
        {"x multiplies, ^ raises to a power, and % is the integer remainder. Comparisons give 0 "
         "or 1. `if` and `exists` give A when it is non-zero or finite, and otherwise B."},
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
class OperatorCommand : public Command {
 public:
  explicit OperatorCommand(size_t arity) : words_(arity, "-") {}

  Usage usage() override {
    const size_t arity = words_.size();
    const std::span<const ops::Operator> operators = ops::operatorsOfArity(arity);
    Words names;
    for (const ops::Operator& known : operators) names.emplace_back(known.name);

    Usage usage = describe(arity);
    usage.paragraphs.insert(
        usage.paragraphs.begin(),
        fmt::format(
            "As `unu {}op`: works in double precision, then casts to the array's type, toward "
            "zero and wrapping round. An integer result that is not finite, as from "
            "division by zero, is 0.",
            arity));
    usage.options = {required({"", "OPERATOR", "One of: " + join(names, " "),
                               [=, this](const Words& words) {
                                 formula_.applies =
                                     &operators[parseChoice("operator", words[0], names)];
                               },
                               names})};
    for (size_t slot = 0; slot < arity && arity > 1; ++slot) {
      usage.options.push_back(required(
          {"", std::string(1, "ABC"[slot]),
           slot > 0 ? "Likewise."
                    : "A file, a number, or - for the incoming array. Arrays must have one shape, "
                      "or one value for each channel.",
           storeText(words_[slot])}));
    }
    usage.options.push_back(typeOption(formula_.type, "Cast the arrays to this type first."));
    if (arity == 1) return usage;
    usage.options.push_back({"-w,--which", "N",
                             "The operand, from 0, that gives the result its header and type. "
                             "Default: the first array.",
                             storeInteger(formula_.model, 0, static_cast<int64_t>(arity) - 1)});
    usage.options.push_back(channelAxisOption(formula_.roles));
    return usage;
  }

  void check() override {
    for (const std::string& word : words_) {
      formula_.constants.push_back(constantOf(word));
      if (!formula_.constants.back()) arrays_.push_back(word);
    }
    if (arrays_.empty()) throw UsageError("at least one operand must be an array");
    if (formula_.model && formula_.constants[*formula_.model]) {
      throw UsageError("-w names an operand that is a number");
    }
  }

  [[nodiscard]] Words operands() const override { return arrays_; }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::evaluate(graph, inputs, formula_);
  }

 private:
  Words words_;
  Words arrays_;
  ops::Formula formula_;
};

}  // namespace

std::unique_ptr<Command> makeUnaryOp() { return std::make_unique<OperatorCommand>(1); }
std::unique_ptr<Command> makeBinaryOp() { return std::make_unique<OperatorCommand>(2); }
std::unique_ptr<Command> makeTernaryOp() { return std::make_unique<OperatorCommand>(3); }

}  // namespace gput::cmds
