// Every pointwise operation: a stack machine in double precision, which runs a list of instructions
// on each sample. The host fuses consecutive pointwise operations, with their casts, into one list.
// A CPU runs each instruction on a batch of vectors that stays in the L1 cache, so dispatch costs
// little. A GPU keeps the top of the stack in registers.

#include "kernels/pointwise/evaluate.h"

#define BATCH (CPU ? 16 : 1)

// clang-format off
#define FOR_EACH_ARRAY(DO) \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
// clang-format on
#define ARRAY_PARAMETER(number) , global const void* array##number
#define CHOOSE_ARRAY(number) step->array == number ? array##number:

#define FOR_EACH_IN_BATCH(j) ROLLED for (int j = 0; j < (CPU ? vectors : 1); ++j)

// Two bits for each checked cast, in the order of CastFlags.
#define OVERFLOW_BIT(watch) (1U << 2 * (watch))
#define NAN_BIT(watch) (2U << 2 * (watch))

INLINE void loadChannels(global const double* values, Channels channels, int at, int vectors,
                         Real* to) {
  int channel = at / channels.step % channels.count, passed = at % channels.step;
  FOR_EACH_IN_BATCH(j) {
    double lanes[LANES];
    FOR_EACH_LANE(lane) {
      lanes[lane] = values[channels.first + channel];
      if (++passed < channels.step) continue;
      passed = 0;
      if (++channel == channels.count) channel = 0;
    }
    to[j] = LOAD(lanes);
  }
}

// True if every value fits both the type and an int, so that a cast by way of int will do.
INLINE bool allFit(const Real* values, int vectors, int type) {
  const double below = lowestOf(type) - 1.0, beyond = min(highestOf(type), (ulong)INT_MAX) + 1.0;
  Real misfits = 0;
  FOR_EACH_IN_BATCH(j) misfits = (values[j] > below) & (values[j] < beyond) ? misfits : ONE;
  return !IS_ANY_SET(misfits != 0);
}

// Casts a batch in place, or with `out` stores it from sample `at` of `count`. Returns those bits.
INLINE uint castBatch(Instruction step, Real* values, int vectors, global void* out, int at,
                      int count) {
  const int type = step.type, overflow = step.mode & ~ROUNDS;
  V(int) misfits = 0, nans = 0;
  if (overflow == REFUSES_HUGE) {
    FOR_EACH_IN_BATCH(j) misfits |= CONVERT(int, magnitudeOf(values[j]) >= 0x1p53);
  }
  if (isFloating(type)) {
    // A CPU first looks for any float that is not finite, which costs less.
    V(int) greatest = CPU ? 0 : INT_MAX;
    FOR_EACH_IN_BATCH(j) {
      if (CPU && type == FLOATS)
        greatest = GREATER(AS(int, CONVERT(float, withOneNan(values[j]))) & INT_MAX, greatest);
      if (out) PREFETCH((global char*)out + (long)(at + (j + 2 * BATCH) * LANES) * bytesOf(type));
      if (out) storeFloating(values[j], out, type, at + j * LANES, count - at - j * LANES);
    }
    if (type == FLOATS && overflow == REFUSES && IS_ANY_SET(greatest >= as_int(INFINITY))) {
      FOR_EACH_IN_BATCH(j) misfits |= overflowsFloat(values[j]);
    }
    if (!out && type == FLOATS)
      FOR_EACH_IN_BATCH(j) values[j] = CONVERT(double, CONVERT(float, values[j]));
    return IS_ANY_SET(misfits != 0) ? OVERFLOW_BIT(step.watch) : 0;
  }
  if (step.mode & ROUNDS) FOR_EACH_IN_BATCH(j) values[j] = nearestWhole(values[j]);
  if (overflow == CLAMPS && type < LONGS) {
    const Real lowest = (double)lowestOf(type), highest = (double)highestOf(type);
    FOR_EACH_IN_BATCH(j) values[j] = LESSER(highest, GREATER(lowest, values[j]));
  }
  // Many CPUs have no vector conversion to long.
  if (type < LONGS && (overflow == NEVER_OVERFLOWS || allFit(values, vectors, type))) {
    FOR_EACH_IN_BATCH(j) {
      const V(int) whole = CONVERT(int, values[j]);
      if (out) storeLowBits(whole, out, type, at + j * LANES, count - at - j * LANES);
      if (!out) values[j] = CONVERT(double, whole);
    }
    return 0;
  }

  FOR_EACH_IN_BATCH(j) {
    const Real value = values[j];
    misfits |= overflows(value, type);
    nans |= CONVERT(int, value != value);
    const V(long) bits = castToInteger(value, type, overflow);
    if (out) {
      storeInteger(bits, out, type, at + j * LANES, count - at - j * LANES);
      continue;
    }
    const int spare = 64 - bitsOf(type);
    values[j] = isSigned(type) ? CONVERT(double, bits << spare >> spare)
                               : CONVERT(double, AS(ulong, bits) << spare >> spare);
  }
  return (overflow == REFUSES && ANY(misfits != 0) ? OVERFLOW_BIT(step.watch) : 0) |
         (ANY(nans != 0) ? NAN_BIT(step.watch) : 0);
}

#if CPU
// Numbers go into the three rows above the stack.
#define DECLARE_STACK Real stack[MOST_SLOTS + 3][BATCH]
#define TAKE_OPERANDS                                                              \
  const Real* operands[3];                                                         \
  UNROLLED for (int k = 0; k < 3; ++k) {                                           \
    const int from = step->from[k];                                                \
    operands[k] = stack[from < 0 ? MOST_SLOTS + k : from];                         \
    const Real number = step->numbers[k];                                          \
    if (from == IS_NUMBER) FOR_EACH_IN_BATCH(j) stack[MOST_SLOTS + k][j] = number; \
  }                                                                                \
  Real* const result = stack[step->to]
#define OPERAND(k, j) operands[k][j]
#else
#define DECLARE_STACK          \
  Real stack[MOST_SLOTS], top; \
  int topSlot = -1
#define TAKE_OPERANDS                                          \
  const int lastTop = topSlot;                                 \
  topSlot = step->to;                                          \
  if (topSlot > lastTop && lastTop >= 0) stack[lastTop] = top; \
  Real* const result = &top
#define OPERAND(k, j)                                           \
  (step->from[k] < 0          ? SPLAT(double, step->numbers[k]) \
   : step->from[k] == lastTop ? top                             \
                              : stack[step->from[k]])
#endif

#define APPLY(name, value)                                                \
  case OP_##name:                                                         \
    FOR_EACH_IN_BATCH(j) {                                                \
      const Real a = OPERAND(0, j), b = OPERAND(1, j), c = OPERAND(2, j); \
      result[j] = value;                                                  \
    }                                                                     \
    break;

// No step has an opcode above HIGHEST_OPCODE.
kernel void evaluate(global const Instruction* restrict steps, int stepCount,
                     global void* restrict out, int count, Channels channels,
                     global int* flags FOR_EACH_ARRAY(ARRAY_PARAMETER)) {
  uint met = 0;
  const int first = get_global_id(0) * (RUN * LANES), end = min(first + RUN * LANES, count);
  for (int at = first; at < end; at += BATCH * LANES) {
    const int vectors = min(BATCH, (end - at - 1) / LANES + 1);
    DECLARE_STACK;
    for (global const Instruction* step = steps; step < steps + stepCount; ++step) {
      TAKE_OPERANDS;
      switch (step->opcode) {
        case OP_NUMBER: FOR_EACH_IN_BATCH(j) result[j] = step->numbers[0]; break;
        case OP_LOAD: {
          global const void* array = FOR_EACH_ARRAY(CHOOSE_ARRAY) array0;
#define LOAD_BATCH(T)                                                                       \
  FOR_EACH_IN_BATCH(j) {                                                                    \
    PREFETCH((global const T*)array + at + (j + 2 * BATCH) * LANES);                        \
    result[j] = CONVERT(double, LOAD_AS(T, array, at + j * LANES, count - at - j * LANES)); \
  }
          WITH_TYPE(step->type, LOAD_BATCH)
          break;
        }
        case OP_LOAD_CHANNEL:
          loadChannels(FOR_EACH_ARRAY(CHOOSE_ARRAY) array0, channels, at, vectors, result);
          break;
        case OP_LEVEL: {
          const Levels levels = *(global const Levels*)step->numbers;
          FOR_EACH_IN_BATCH(j) result[j] = levelOf(result[j], levels);
          break;
        }
        case OP_CAST:
          met |=
              castBatch(*step, result, vectors, step + 1 == steps + stepCount ? out : 0, at, count);
          break;
          FOR_EACH_SIMPLE_OPERATION(APPLY)
        default:
          if (HIGHEST_OPCODE >= OP_POWER) switch (step->opcode) {
              APPLY(POWER, raised(a, b))
            }
          if (HIGHEST_OPCODE > OP_POWER) switch (step->opcode) {
              FOR_EACH_OTHER_OPERATION(APPLY)
            }
      }
    }
  }
  for (int flag = 0; met != 0; ++flag, met >>= 1) {
    if (met & 1) flags[flag] = 1;
  }
}
