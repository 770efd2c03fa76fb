#pragma once

#include "cmds/parsing/options.h"
#include "ops/pointwise/arithmetic.h"

namespace gput::cmds {

inline constexpr const char* kFormulaRules =
    "It works in double precision. The result has the array's type, but integers become float "
    "where there may be fractions. A value is rounded to fit the type, and one outside its range "
    "is an error.";

// A command whose operands are arrays or numbers.
class FormulaCommand : public Command {
 public:
  explicit FormulaCommand(size_t arity) : words_(arity, "-") {}

  [[nodiscard]] Words operands() const override { return arrays_; }

 protected:
  [[nodiscard]] size_t arity() const { return words_.size(); }

  Option operandOption(size_t slot, std::string name, std::string help) {
    return {.values = std::move(name),
            .help = std::move(help),
            .set = storeText(words_[slot]),
            .required = true,
            .forTeem = ForTeem::InputsOrNumbers};
  }

  // After parsing. Returns whether any is an array.
  bool sortOperands() {
    formula.asUnu = setting.asUnu;
    for (const std::string& word : words_) {
      formula.constants.push_back(constantOf(word));
      if (!formula.constants.back()) arrays_.push_back(word);
    }
    return !arrays_.empty();
  }

  ops::Formula formula;

 private:
  Words words_;
  Words arrays_;
};

}  // namespace gput::cmds
