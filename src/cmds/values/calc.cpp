#include "cmds/parsing/expression_text.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {
namespace {

void markUsed(const ops::Syntax& syntax, std::vector<bool>& isUsed) {
  if (syntax.opcode == OP_LOAD) isUsed[syntax.input] = true;
  for (const ops::Syntax& operand : syntax.operands) markUsed(operand, isUsed);
}

class Calc : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Evaluate an expression at each voxel: threshold, mask, add";
    usage.keywords =
        "mask threshold otsu binarize math maths add subtract multiply divide normalize";
    usage.text = {
        "x is the incoming array. The operators, from lowest precedence to highest, are c ? a : b, "
        "||, &&, the comparisons < <= > >= == !=, then + -, * / %, the prefixes - and !, and ^. A "
        "remainder has its divisor's sign. The constants are pi, inf and nan.",
        "min(a, b), max(a, b), clamp(v, low, high) and the functions of `1op`, such as sqrt(a), "
        "apply to each voxel. min(a), max(a), mean(a), std(a), percentile(a, P) and otsu(a) give "
        "one number from all the finite values of an array or expression, as in NumPy and "
        "scikit-image. But otsu gives one for each channel, other than a picture's colours, and "
        "leaves out the padding of a CT.",
        "It computes in double precision. The result is float, or double for an input that a float "
        "cannot hold. A comparison or logical operation gives a uchar mask, and an expression that "
        "only selects labels, as `m ? x : 0`, keeps their type and names. As a condition, NaN is "
        "false.",
        fmt::format("An expression may have {} characters and {} arrays, and nest {} deep.",
                    kLongestExpression, int{MOST_ARRAYS}, kDeepestNesting)};
    usage
        .require("", "EXPRESSION", "The value for each voxel of the result. Put it in quotes.",
                 storeText(params_.text))
        .mayBeginWithDash = true;
    usage.add("", "NAME=FILE...",
              "More arrays for the expression. They must be on the same grid, or have one value "
              "for each channel. In a batch, FILE may use {stem}, {dir} or {index}.",
              [this](const Words& words) { bindings_ = words; });
    usage.add(typeOption(
        params_.type, "The result's type. An integer type rounds and clamps, and takes NaN as 0."));
    usage.add(channelAxisOption(params_.hints));
    usage.example("A mask, by Otsu's threshold:",
                  "gput calc 'x > otsu(x)' -i data/txs.nrrd -o mask.nrrd");
    usage.example("Z-scores:", "gput calc '(x - mean(x)) / std(x)' -i data/txs.nrrd -o z.nrrd");
    usage.example("The detail that a blur removes:",
                  "gput filter -k gauss:2 -i data/txs.nrrd then calc 'abs(a - x)' a=data/txs.nrrd "
                  "-o detail.nrrd");
    usage.input = MainInput::None;
  }

  void check() override {
    Words names;
    Words paths;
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
      paths.push_back(binding.substr(equals + 1));
    }
    if (std::ranges::count(names, "x") == 0) {
      names.insert(names.begin(), "x");
      paths.insert(paths.begin(), "-");
    }
    dropUnused(names, paths);
    for (const std::string& path : paths) files.add(FileKind::Array, path);
    if (names.size() > MOST_ARRAYS) {
      throw UsageError("an expression may have {} arrays, not {}", int{MOST_ARRAYS}, names.size());
    }
    params_.syntax = parseExpression(params_.text, names);
    params_.text = onOneLine(params_.text);
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::calculate(graph, job.arrays, params_);
  }

  // An expression of numbers alone takes its shape from the first array.
  void dropUnused(Words& names, Words& paths) const {
    std::vector<bool> isUsed(names.size());
    markUsed(parseExpression(params_.text, names), isUsed);
    if (std::ranges::count(isUsed, true) == 0) isUsed[0] = true;
    for (auto i = std::ssize(names); i-- > 0;) {
      if (isUsed[i]) continue;
      names.erase(names.begin() + i);
      paths.erase(paths.begin() + i);
    }
  }

  Words bindings_;
  ops::Calculation params_;
};

const Verb kCalcVerb("calc", Group::Values, create<Calc>, kEveryday);

}  // namespace
}  // namespace gput::cmds
