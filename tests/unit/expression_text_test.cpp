#include "cmds/parsing/expression_text.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace gput::cmds {
namespace {

// In prefix form, with each operation in brackets.
std::string treeText(const ops::Syntax& syntax) {
  if (syntax.opcode == OP_LOAD) return {"xab"[syntax.input]};
  std::string text = fmt::format("{}", syntax.number);
  if (syntax.operands.empty()) return text;
  const std::pair<Opcode, const char*> names[] = {
      {OP_CHOOSE, "?"},   {OP_EITHER, "||"},   {OP_BOTH, "&&"},     {OP_BELOW, "<"},
      {OP_AT_MOST, "<="}, {OP_ABOVE, ">"},     {OP_AT_LEAST, ">="}, {OP_EQUAL, "=="},
      {OP_UNEQUAL, "!="}, {OP_ADD, "+"},       {OP_SUBTRACT, "-"},  {OP_MULTIPLY, "*"},
      {OP_DIVIDE, "/"},   {OP_POWER, "^"},     {OP_NEGATE, "neg"},  {OP_FLOORED_REMAINDER, "%"},
      {OP_IS_SET, "set"}, {OP_MINIMUM, "min"}, {OP_CLAMP, "clamp"}, {OP_ABS, "abs"}};
  for (const auto& [opcode, name] : names) {
    if (opcode == syntax.opcode) text = name;
  }
  if (syntax.statistic == ops::Statistic::Min) text = "least";
  if (syntax.statistic == ops::Statistic::Percentile) text += "%";
  for (const ops::Syntax& operand : syntax.operands) text += " " + treeText(operand);
  return "(" + text + ")";
}

// The tree, or the first line of the refusal.
std::string parsedText(std::string_view text) {
  try {
    return treeText(parseExpression(text, {"x", "a", "b"}));
  } catch (const UsageError& error) {
    const std::string message = error.what();
    return message.substr(0, message.find('\n'));
  }
}

TEST(ParseExpression, OperatorsBindAsTheManualSays) {
  const std::pair<const char*, const char*> rows[] = {
      {"x - a - b", "(- (- x a) b)"},
      {"x - (a - b)", "(- x (- a b))"},
      {"x + a * b", "(+ x (* a b))"},
      {"x / a % b * 2", "(* (% (/ x a) b) 2)"},
      {"x ^ a ^ b", "(^ x (^ a b))"},
      {"-2 ^ -x", "(neg (^ 2 (neg x)))"},
      {"x*-.5e1", "(* x -5)"},
      {"!x + 1", "(+ (== (set x) 0) 1)"},
      {"x <= a + 1 || a != b && b >= 2", "(|| (<= x (+ a 1)) (&& (!= a b) (>= b 2)))"},
      {"x > 1 ? a : x < 0 ? b : 7", "(? (> x 1) a (? (< x 0) b 7))"},
      {"\tabs (\nx ) == +inf", "(== (abs x) inf)"},
      {"min(min(x), a)", "(min (least x) a)"},
      {"clamp(x, 1, 2)", "(clamp 1 x 2)"},
      {"percentile(x - a, 99.5)", "(99.5% (- x a))"},
  };
  for (const auto& [text, tree] : rows) EXPECT_EQ(parsedText(text), tree) << text;
}

TEST(ParseExpression, ARefusalNamesTheColumn) {
  const std::pair<const char*, const char*> rows[] = {
      {"x +", "column 4: expected a number, a name or ("},
      {"(x", "column 3: expected )"},
      {"x ? 1", "column 6: expected :"},
      {"2 x", "column 3: expected an operator"},
      {"x ** 2", "column 3: write ^ for **"},
      {"x and a", "column 3: write && for and"},
      {"1 < x < 2", "column 7: join two comparisons with &&, as in a < x && x < b"},
      {"x + y", "column 5: no array is called y; give y=FILE"},
      {"1 + f(x)", "column 5: no function is called f"},
      {"max(x, a, b)", "column 1: max takes 1 or 2 arguments"},
      {"mean(max(x))", "column 1: mean takes an array, not a number"},
      {"percentile(x, 101)", "column 1: the percentile must be a number from 0 to 100"},
      {"x * 1e999", "column 5: a double cannot hold this number"},
  };
  for (const auto& [text, message] : rows) EXPECT_EQ(parsedText(text), message) << text;
}

TEST(ParseExpression, LengthAndDepthAreLimited) {
  EXPECT_EQ(parsedText(std::string(64, '(') + "x" + std::string(64, ')')), "x");
  EXPECT_EQ(parsedText(std::string(65, '(') + "x" + std::string(65, ')')),
            "column 66: it may nest 64 deep");
  EXPECT_EQ(parsedText("x" + std::string(4095, ' ')), "x");
  EXPECT_EQ(parsedText("x" + std::string(4096, ' ')),
            "an expression may have 4096 characters, not 4097");
}

}  // namespace
}  // namespace gput::cmds
