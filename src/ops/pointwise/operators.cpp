#include "ops/pointwise/operators.h"

#include <array>

namespace gput::ops {
namespace {

constexpr auto kUnary = std::to_array<Operator>({
    {"-", "-a"},
    {"r", "1 / a"},
    {"sin", "sin(a)"},
    {"cos", "cos(a)"},
    {"tan", "tan(a)"},
    {"asin", "asin(a)"},
    {"acos", "acos(a)"},
    {"atan", "atan(a)"},
    {"exp", "exp(a)"},
    {"expm1", "expm1(a)"},
    {"log", "log(a)"},
    {"log1p", "log1p(a)"},
    {"log2", "log2(a)"},
    {"log10", "log10(a)"},
    {"sqrt", "sqrt(a)"},
    {"cbrt", "cbrt(a)"},
    {"erf", "erf(a)"},
    {"ceil", "ceil(a)", "a"},
    {"floor", "floor(a)", "a"},
    {"rup", "floor(a + 0.5)", "a"},
    {"rdn", "ceil(a - 0.5) + 0", "a"},
    {"abs", "fabs(a)", "a"},
    {"sgn", "compared(a, ZERO)"},
    {"exists", "TRUTH(IS_FINITE(a))"},
    {"if", "TRUTH(a != 0)"},
    {"0", "ZERO"},
    {"1", "ONE"},
});

constexpr auto kBinary = std::to_array<Operator>({
    {"+", "a + b"},
    {"-", "a - b"},
    {"x", "a * b", "ab"},
    {"/", "a / b"},
    {"^", "raised(a, b)"},
    {"spow", "signedPower(a, b)"},
    {"fpow", "flippedPower(a, b)"},
    {"%", "modulo(a, b)"},
    {"fmod", "fmod(a, b)"},
    {"atan2", "atan2(a, b)"},
    {"min", "LESSER(a, b)", "ab"},
    {"max", "GREATER(a, b)", "ab"},
    {"lt", "TRUTH(a < b)", "", [](double a, double b) { return a < b; }},
    {"lte", "TRUTH(a <= b)", "", [](double a, double b) { return a <= b; }},
    {"gt", "TRUTH(a > b)", "", [](double a, double b) { return a > b; }},
    {"gte", "TRUTH(a >= b)", "", [](double a, double b) { return a >= b; }},
    {"eq", "TRUTH(a == b)", "", [](double a, double b) { return a == b; }},
    {"neq", "TRUTH(a != b)", "", [](double a, double b) { return a != b; }},
    {"comp", "compared(a, b)"},
    {"if", "a != 0 ? a : b", "ab"},
    {"exists", "IS_FINITE(a) ? a : b", "ab"},
});

constexpr auto kTernary = std::to_array<Operator>({
    {"+", "a + b + c"},
    {"x", "a * b * c"},
    {"min", "LESSER(a, LESSER(b, c))"},
    {"max", "GREATER(a, GREATER(b, c))"},
    {"min_sm", "smoothLesser(a, b, c)"},
    {"max_sm", "-smoothLesser(-c, b, -a)"},
    {"lt_sm", "(erf((c - a) / b) + 1) / 2"},
    {"gt_sm", "(erf((a - c) / b) + 1) / 2"},
    {"clamp", "b < a ? a : (b > c ? c : b)"},
    {"ifelse", "a != 0 ? b : c", "bc"},
    {"lerp", "a == 0 ? b : (a == 1 ? c : a * (c - b) + b)"},
    {"exists", "IS_FINITE(a) ? b : c", "bc"},
    {"in_op", "TRUTH((a < b) & (b < c))"},
    {"in_cl", "TRUTH((a <= b) & (b <= c))"},
    {"gauss", "gaussian(a, b, c)"},
    {"rician", "rician(a, b, c)"},
});

}  // namespace

std::span<const Operator> operatorsOfArity(size_t arity) {
  if (arity == 1) return kUnary;
  if (arity == 2) return kBinary;
  return kTernary;
}

}  // namespace gput::ops
