#include "ops/pointwise/operators.h"

#include <array>

namespace gput::ops {
namespace {

constexpr auto kUnary = std::to_array<Operator>({
    {"-", OP_NEGATE},
    {"r", OP_RECIPROCAL},
    {"sin", OP_SIN},
    {"cos", OP_COS},
    {"tan", OP_TAN},
    {"asin", OP_ASIN},
    {"acos", OP_ACOS},
    {"atan", OP_ATAN},
    {"exp", OP_EXP},
    {"expm1", OP_EXPM1},
    {"log", OP_LOG},
    {"log1p", OP_LOG1P},
    {"log2", OP_LOG2},
    {"log10", OP_LOG10},
    {"sqrt", OP_SQRT},
    {"cbrt", OP_CBRT},
    {"erf", OP_ERF},
    {"ceil", OP_CEIL},
    {"floor", OP_FLOOR},
    {"rup", OP_ROUND_HALVES_UP},
    {"rdn", OP_ROUND_HALVES_DOWN},
    {"abs", OP_ABS},
    {"sgn", OP_SIGN},
    {"exists", OP_EXISTS},
    {"if", OP_IS_SET},
    {"0", OP_ALWAYS_0},
    {"1", OP_ALWAYS_1},
});

constexpr auto kBinary = std::to_array<Operator>({
    {"+", OP_ADD},
    {"-", OP_SUBTRACT},
    {"x", OP_MULTIPLY},
    {"/", OP_DIVIDE},
    {"^", OP_POWER},
    {"spow", OP_SIGNED_POWER},
    {"fpow", OP_FLIPPED_POWER},
    {"%", OP_MODULO},
    {"fmod", OP_REMAINDER},
    {"atan2", OP_ATAN2},
    {"min", OP_MINIMUM},
    {"max", OP_MAXIMUM},
    {"lt", OP_BELOW},
    {"lte", OP_AT_MOST},
    {"gt", OP_ABOVE},
    {"gte", OP_AT_LEAST},
    {"eq", OP_EQUAL},
    {"neq", OP_UNEQUAL},
    {"comp", OP_COMPARE},
    {"if", OP_UNLESS_0},
    {"exists", OP_IF_EXISTS},
});

constexpr auto kTernary = std::to_array<Operator>({
    {"+", OP_ADD_3},
    {"x", OP_MULTIPLY_3},
    {"min", OP_MINIMUM_3},
    {"max", OP_MAXIMUM_3},
    {"min_sm", OP_SMOOTH_MINIMUM},
    {"max_sm", OP_SMOOTH_MAXIMUM},
    {"lt_sm", OP_SMOOTH_BELOW},
    {"gt_sm", OP_SMOOTH_ABOVE},
    {"clamp", OP_CLAMP},
    {"ifelse", OP_CHOOSE},
    {"lerp", OP_LERP},
    {"exists", OP_CHOOSE_IF_EXISTS},
    {"in_op", OP_IN_OPEN},
    {"in_cl", OP_IN_CLOSED},
    {"gauss", OP_GAUSSIAN},
    {"rician", OP_RICIAN},
});

}  // namespace

std::span<const Operator> operatorsOfArity(size_t arity) {
  if (arity == 1) return kUnary;
  if (arity == 2) return kBinary;
  return kTernary;
}

}  // namespace gput::ops
