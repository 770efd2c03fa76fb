#pragma once

// The operations of the pointwise stack machine: each has a name, and a formula in a, b and c.

// clang-format off
#define FOR_EACH_SIMPLE_OPERATION(DO)                       \
  DO(NEGATE, -a)                                            \
  DO(ABS, magnitudeOf(a))                                   \
  DO(SQRT, sqrt(a))                                         \
  DO(SQUARE, a * a)                                         \
  DO(RECIPROCAL, 1 / a)                                     \
  DO(ADD, a + b)                                            \
  DO(SUBTRACT, a - b)                                       \
  DO(MULTIPLY, a * b)                                       \
  DO(DIVIDE, a / b)                                         \
  DO(MINIMUM, LESSER(a, b))                                 \
  DO(MAXIMUM, GREATER(a, b))                                \
  DO(BELOW, TRUTH(a < b))                                   \
  DO(AT_MOST, TRUTH(a <= b))                                \
  DO(ABOVE, TRUTH(a > b))                                   \
  DO(AT_LEAST, TRUTH(a >= b))                               \
  DO(EQUAL, TRUTH(a == b))                                  \
  DO(UNEQUAL, TRUTH(a != b))                                \
  DO(BOTH, TRUTH((a != 0) & (b != 0)))                      \
  DO(EITHER, TRUTH((a != 0) | (b != 0)))                    \
  DO(CLAMP, b < a ? a : (b > c ? c : b))                    \
  DO(CHOOSE, a != 0 ? b : c)

// These take more of a GPU's registers, or are seldom wanted.
#define FOR_EACH_OTHER_OPERATION(DO)                        \
  DO(SIN, sin(a))                                           \
  DO(COS, cos(a))                                           \
  DO(TAN, tan(a))                                           \
  DO(ASIN, asin(a))                                         \
  DO(ACOS, acos(a))                                         \
  DO(ATAN, atan(a))                                         \
  DO(EXP, exponent(a))                                      \
  DO(EXPM1, expm1(a))                                       \
  DO(LOG, log(a))                                           \
  DO(LOG1P, log1p(a))                                       \
  DO(LOG2, log2(a))                                         \
  DO(LOG10, log10(a))                                       \
  DO(CBRT, cbrt(a))                                         \
  DO(ERF, errorFunction(a))                                 \
  DO(CEIL, roundedUp(a))                                    \
  DO(FLOOR, roundedDown(a))                                 \
  DO(ROUND_HALVES_UP, roundedDown(a + 0.5))                 \
  DO(ROUND_HALVES_DOWN, roundedUp(a - 0.5) + 0)             \
  DO(SIGN, compared(a, ZERO))                               \
  DO(EXISTS, TRUTH(IS_FINITE(a)))                           \
  DO(IS_SET, TRUTH(a != 0))                                 \
  DO(ALWAYS_0, ZERO)                                        \
  DO(ALWAYS_1, ONE)                                         \
  DO(SIGNED_POWER, signedPower(a, b))                       \
  DO(FLIPPED_POWER, flippedPower(a, b))                     \
  DO(MODULO, modulo(a, b))                                  \
  DO(REMAINDER, remainderOf(a, b))                          \
  DO(FLOORED_REMAINDER, flooredRemainder(a, b))             \
  DO(ATAN2, atan2(a, b))                                    \
  DO(COMPARE, compared(a, b))                               \
  DO(UNLESS_0, a != 0 ? a : b)                              \
  DO(IF_EXISTS, IS_FINITE(a) ? a : b)                       \
  DO(ADD_3, a + b + c)                                      \
  DO(MULTIPLY_3, a * b * c)                                 \
  DO(MINIMUM_3, LESSER(a, LESSER(b, c)))                    \
  DO(MAXIMUM_3, GREATER(a, GREATER(b, c)))                  \
  DO(SMOOTH_MINIMUM, smoothLesser(a, b, c))                 \
  DO(SMOOTH_MAXIMUM, -smoothLesser(-c, b, -a))              \
  DO(SMOOTH_BELOW, (errorFunction((c - a) / b) + 1) / 2)    \
  DO(SMOOTH_ABOVE, (errorFunction((a - c) / b) + 1) / 2)    \
  DO(LERP, a == 0 ? b : (a == 1 ? c : a * (c - b) + b))     \
  DO(CHOOSE_IF_EXISTS, IS_FINITE(a) ? b : c)                \
  DO(IN_OPEN, TRUTH((a < b) & (b < c)))                     \
  DO(IN_CLOSED, TRUTH((a <= b) & (b <= c)))                 \
  DO(GAUSSIAN, gaussian(a, b, c))                           \
  DO(RICIAN, rician(a, b, c))

#define OPCODE_OF(name, value) OP_##name,
typedef enum {
  OP_NUMBER,
  OP_LOAD,
  OP_LOAD_CHANNEL,  // from an array of doubles, one for each channel
  OP_LEVEL,  // the bin of a value; `numbers` holds its Levels
  OP_CAST,          // to a type and back; the last step instead stores the result
  FOR_EACH_SIMPLE_OPERATION(OPCODE_OF)
  OP_POWER,
  FOR_EACH_OTHER_OPERATION(OPCODE_OF)
} Opcode;
// clang-format on

enum { MOST_ARRAYS = 16, MOST_SLOTS = 16, MOST_WATCHES = 16 };

// Values of Instruction::from that are no slot: the operand is in `numbers`, or there is none.
enum { IS_NUMBER = -1, IS_ABSENT = -2 };

// One instruction. It reads its operands from the stack slots `from`, and writes the slot `to`.
typedef struct {
  double numbers[4];
  int opcode;
  int to;
  int from[3];
  int array;          // of a load
  int type;           // of a load or a cast
  short mode, watch;  // of a cast: its mode from convert.h, and the index of its CastFlags
} Instruction;

// A tile holds `count` channels, from number `first`. The channel changes every `step` samples.
typedef struct {
  int first, step, count;
} Channels;
