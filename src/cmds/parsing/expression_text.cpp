#include "cmds/parsing/expression_text.h"

#include <charconv>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "ops/pointwise/operators.h"

namespace gput::cmds {
namespace {

using ops::Statistic;
using ops::Syntax;

struct Infix {
  std::string_view symbol;
  Opcode opcode;
  int level;
};

constexpr int kComparisons = 2;
constexpr int kLevels = 5;

// In order of rising precedence. A symbol comes before any shorter one that it begins with.
constexpr auto kInfixes = std::to_array<Infix>({{"||", OP_EITHER, 0},
                                                {"&&", OP_BOTH, 1},
                                                {"<=", OP_AT_MOST, kComparisons},
                                                {">=", OP_AT_LEAST, kComparisons},
                                                {"==", OP_EQUAL, kComparisons},
                                                {"!=", OP_UNEQUAL, kComparisons},
                                                {"<", OP_BELOW, kComparisons},
                                                {">", OP_ABOVE, kComparisons},
                                                {"+", OP_ADD, 3},
                                                {"-", OP_SUBTRACT, 3},
                                                {"*", OP_MULTIPLY, 4},
                                                {"/", OP_DIVIDE, 4},
                                                {"%", OP_FLOORED_REMAINDER, 4}});

// What people type who know other languages.
constexpr auto kMisspellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"**", "^"}, {"=", "=="}, {"&", "&&"}, {"|", "||"}, {"and", "&&"}, {"or", "||"}, {"~", "!"}});

struct Function {
  std::string_view name;
  size_t arity;
  Opcode opcode;
  std::optional<Statistic> statistic;
};

std::vector<Function> makeFunctions() {
  std::vector<Function> functions{{"min", 1, OP_NUMBER, Statistic::Min},
                                  {"max", 1, OP_NUMBER, Statistic::Max},
                                  {"mean", 1, OP_NUMBER, Statistic::Mean},
                                  {"std", 1, OP_NUMBER, Statistic::Deviation},
                                  {"sd", 1, OP_NUMBER, Statistic::Deviation},
                                  {"percentile", 2, OP_NUMBER, Statistic::Percentile},
                                  {"otsu", 1, OP_NUMBER, Statistic::Otsu},
                                  {"min", 2, OP_MINIMUM},
                                  {"max", 2, OP_MAXIMUM},
                                  {"clamp", 3, OP_CLAMP}};
  for (const ops::Operator& known : ops::operatorsOfArity(1)) {
    if (isName(known.name)) functions.push_back({known.name, 1, known.opcode});
  }
  return functions;
}

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isInName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

template <class... Operands>
Syntax operation(Opcode opcode, Operands... operands) {
  Syntax syntax{opcode};
  (syntax.operands.push_back(std::move(operands)), ...);
  return syntax;
}

bool isNumber(const Syntax& syntax) { return syntax.opcode == OP_NUMBER && !syntax.statistic; }

bool readsSamples(const Syntax& syntax) {
  return syntax.opcode == OP_LOAD ||
         (!syntax.statistic && std::ranges::any_of(syntax.operands, readsSamples));
}

class Parser {
 public:
  Parser(std::string_view text, const Words& names) : text_(onOneLine(text)), names_(names) {}

  Syntax whole() {
    Syntax syntax = choice();
    if (!rest().empty()) expected("an operator");
    return syntax;
  }

 private:
  Syntax choice() {
    Syntax test = infixes(0);
    if (!take("?")) return test;
    Syntax yes = nested(&Parser::choice);
    expect(":");
    return operation(OP_CHOOSE, std::move(test), std::move(yes), nested(&Parser::choice));
  }

  Syntax infixes(int level) {
    if (level == kLevels) return prefixed();
    Syntax left = infixes(level + 1);
    for (int taken = 0;; ++taken) {
      const auto* const infix = std::ranges::find_if(kInfixes, [&](const Infix& known) {
        return known.level == level && rest().starts_with(known.symbol) &&
               !rest().starts_with("**");
      });
      if (infix == kInfixes.end()) return left;
      if (level == kComparisons && taken > 0)
        fail("join two comparisons with &&, as in a < x && x < b");
      take(infix->symbol);
      left = operation(infix->opcode, std::move(left), infixes(level + 1));
    }
  }

  Syntax prefixed() {
    if (take("+")) return nested(&Parser::prefixed);
    if (take("!"))
      return operation(OP_EQUAL, operation(OP_IS_SET, nested(&Parser::prefixed)), Syntax{});
    if (take("-")) {
      Syntax operand = nested(&Parser::prefixed);
      return isNumber(operand) ? Syntax{.number = -operand.number}
                               : operation(OP_NEGATE, std::move(operand));
    }
    Syntax base = primary();
    return take("^") ? operation(OP_POWER, std::move(base), nested(&Parser::prefixed)) : base;
  }

  Syntax primary() {
    if (take("(")) {
      Syntax inner = nested(&Parser::choice);
      expect(")");
      return inner;
    }
    const std::string_view ahead = rest();
    if (!ahead.empty() && (isDigit(ahead[0]) || ahead[0] == '.')) return number();
    const std::string name(ahead.begin(), std::ranges::find_if_not(ahead, isInName));
    if (name.empty()) expected("a number, a name or (");
    const size_t start = std::exchange(at_, at_ + name.size());
    if (take("(")) return call(name, start);
    if (const auto found = std::ranges::find(names_, name); found != names_.end()) {
      return {.opcode = OP_LOAD, .input = static_cast<size_t>(found - names_.begin())};
    }
    if (name == "pi") return {.number = std::numbers::pi};
    if (name == "nan" || name == "inf") return {.number = name == "nan" ? NAN : INFINITY};
    at_ = start;
    fail(fmt::format("no array is called {0}; give {0}=FILE", name));
  }

  Syntax number() {
    Syntax syntax;
    const auto [end, failure] =
        std::from_chars(&text_[at_], text_.data() + text_.size(), syntax.number);
    if (failure == std::errc::result_out_of_range) fail("a double cannot hold this number");
    if (failure != std::errc()) expected("a number");
    at_ = end - text_.data();
    return syntax;
  }

  Syntax call(const std::string& name, size_t start) {
    static const std::vector<Function> functions = makeFunctions();
    Syntax syntax;
    do {
      syntax.operands.push_back(nested(&Parser::choice));
    } while (take(","));
    expect(")");
    const size_t end = std::exchange(at_, start);
    Words arities;
    for (const Function& function : functions) {
      if (function.name != name) continue;
      arities.push_back(std::to_string(function.arity));
      if (function.arity != syntax.operands.size()) continue;
      adopt(function, syntax);
      at_ = end;
      return syntax;
    }
    if (arities.empty()) fail(fmt::format("no function is called {}", name));
    fail(fmt::format("{} takes {} argument{}", name, join(arities, " or "),
                     arities.back() == "1" ? "" : "s"));
  }

  void adopt(const Function& function, Syntax& call) {
    call.opcode = function.opcode;
    call.statistic = function.statistic;
    if (call.opcode == OP_CLAMP) std::swap(call.operands[0], call.operands[1]);
    if (call.statistic && !readsSamples(call.operands[0])) {
      fail(fmt::format("{} takes an array, not a number", function.name));
    }
    if (call.statistic != Statistic::Percentile) return;
    call.number = isNumber(call.operands[1]) ? call.operands[1].number : NAN;
    if (!(call.number >= 0 && call.number <= 100))
      fail("the percentile must be a number from 0 to 100");
    call.operands.pop_back();
  }

  Syntax nested(Syntax (Parser::*parse)()) {
    if (++depth_ > kDeepestNesting) fail(fmt::format("it may nest {} deep", kDeepestNesting));
    Syntax syntax = (this->*parse)();
    --depth_;
    return syntax;
  }

  std::string_view rest() {
    at_ = std::min(text_.find_first_not_of(' ', at_), text_.size());
    return std::string_view(text_).substr(at_);
  }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) expected(symbol);
  }

  [[noreturn]] void expected(std::string_view what) {
    for (const auto& [typed, meant] : kMisspellings) {
      if (rest().starts_with(typed)) fail(fmt::format("write {} for {}", meant, typed));
    }
    fail(fmt::format("expected {}", what));
  }

  // Shows the text round the place. All before it is ASCII, so a byte is a column.
  [[noreturn]] void fail(const std::string& cause) {
    constexpr size_t kContext = 36;
    rest();
    const size_t from = at_ - std::min(at_, kContext);
    throw UsageError("column {}: {}\n  {}\n  {:>{}}", at_ + 1, cause,
                     text_.substr(from, 2 * kContext), '^', at_ - from + 1);
  }

  std::string text_;
  const Words& names_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

bool isName(std::string_view word) {
  return !word.empty() && !isDigit(word[0]) && std::ranges::all_of(word, isInName);
}

std::string onOneLine(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return std::isspace(letter) != 0; }, ' ');
  return line;
}

Syntax parseExpression(std::string_view text, const Words& names) {
  if (text.size() > kLongestExpression) {
    throw UsageError("an expression may have {} characters, not {}", kLongestExpression,
                     text.size());
  }
  return Parser(text, names).whole();
}

}  // namespace gput::cmds
