#include "base/error.h"
#include "cmds/parsing/expression_text.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

void markUsed(const ops::Syntax& syntax, std::vector<bool>& isUsed) {
  if (syntax.opcode == OP_LOAD) isUsed[syntax.input] = true;
  for (const ops::Syntax& operand : syntax.operands) markUsed(operand, isUsed);
}

class Calc : public Command {
 public:
  Usage usage() override {
    Option expression = required({"", "EXPRESSION", "What each sample becomes. Put it in quotes.",
                                  storeText(request_.text)});
    expression.mayBeginWithDash = true;
    return {
        "calc",
        "Work out an expression for each sample",
        {"x is the incoming array. The operators, from those that bind least, are c ? a : b, ||, "
         "&&, the comparisons < <= > >= == !=, then + -, * / %, the prefixes - and !, and ^. A "
         "remainder has its divisor's sign. The constants are pi, inf and nan.",
         "For each sample there are min(a, b), max(a, b), clamp(v, low, high) and the functions of "
         "1op, such as sqrt(a). Over all the finite samples of an array or an expression there are "
         "min(a), max(a), mean(a), std(a), percentile(a, P) and otsu(a), which are those of NumPy "
         "and scikit-image.",
         "It computes in double precision. The result is float, or double for an input that a "
         "float cannot hold. A comparison or logical operation gives a mask of uchar, and a choice "
         "among labels keeps their type and names. As a condition, NaN is false.",
         fmt::format("An expression may have {} characters and {} arrays, and nest {} deep.",
                     kLongestExpression, int{MOST_ARRAYS}, kDeepestNesting)},
        {expression,
         {"", "NAME=FILE...",
          "Other arrays. They lie on one grid, or have one value for each channel. In a batch, a "
          "name may hold {stem}, {dir} or {index}.",
          [this](const Words& words) { bindings_ = words; }},
         typeOption(request_.type,
                    "The result's type. An integer type rounds and clamps, and takes NaN as 0."),
         channelAxisOption(request_.hints)},
        {{"A mask, by Otsu's threshold:", "gput calc 'x > otsu(x)' -i data/txs.nrrd -o mask.nrrd"},
         {"Z-scores:", "gput calc '(x - mean(x)) / std(x)' -i data/txs.nrrd -o z.nrrd"},
         {"What a blur takes away, with no wrap-round:",
          "gput filter -k gauss:2 -i data/txs.nrrd then calc 'abs(a - x)' a=data/txs.nrrd -o "
          "detail.nrrd"}}};
  }

  void check() override {
    Words names;
    for (const std::string& binding : bindings_) {
      const size_t equals = std::min(binding.find('='), binding.size());
      const std::string name = binding.substr(0, equals);
      if (!isName(name) || equals + 1 >= binding.size()) {
        throw UsageError(
            "\"{}\" is not NAME=FILE; put the expression in quotes, and the input after -i",
            binding);
      }
      if (std::ranges::count(names, name) > 0) throw UsageError("two arrays are called {}", name);
      names.push_back(name);
      files_.push_back(binding.substr(equals + 1));
    }
    if (std::ranges::count(names, "x") == 0) {
      names.insert(names.begin(), "x");
      files_.insert(files_.begin(), "-");
    }
    dropUnused(names);
    if (names.size() > MOST_ARRAYS) {
      throw UsageError("an expression may have {} arrays, not {}", int{MOST_ARRAYS}, names.size());
    }
    request_.syntax = parseExpression(request_.text, names);
    request_.text = onOneLine(request_.text);
  }

  [[nodiscard]] Words operands() const override { return files_; }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::calculate(graph, inputs, request_);
  }

 private:
  // An expression of numbers alone takes its shape from the first array.
  void dropUnused(Words& names) {
    std::vector<bool> isUsed(names.size());
    markUsed(parseExpression(request_.text, names), isUsed);
    if (std::ranges::count(isUsed, true) == 0) isUsed[0] = true;
    for (auto i = std::ssize(names); i-- > 0;) {
      if (isUsed[i]) continue;
      names.erase(names.begin() + i);
      files_.erase(files_.begin() + i);
    }
  }

  Words bindings_;
  Words files_;
  ops::Calculation request_;
};

}  // namespace

std::unique_ptr<Command> makeCalc() { return std::make_unique<Calc>(); }

}  // namespace gput::cmds
