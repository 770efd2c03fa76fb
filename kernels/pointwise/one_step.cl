// A GPU's fast path for one simple operation on one array, where interpreting a list would take
// longer than moving the samples. The input type fits a float; the result is float or cannot
// overflow.

#include "kernels/pointwise/evaluate.h"

#define OPERAND(k) (step.from[k] < 0 ? SPLAT(double, step.numbers[k]) : sample)
#define APPLY(name, formula)                                   \
  case OP_##name: {                                            \
    const Real a = OPERAND(0), b = OPERAND(1), c = OPERAND(2); \
    value = formula;                                           \
    break;                                                     \
  }

INLINE void takeStep(bool isLevel, global const void* in, int from, Instruction step,
                     global void* out, int to, int count, global CastFlags* flags) {
  FOR_EACH_VECTOR(at, count) {
    Real sample;
#define TAKE(T) sample = CONVERT(double, LOAD_AS(T, in, at, count - at))
    WITH_NARROW_TYPE(from, TAKE)
    const Levels levels = {step.numbers[0], step.numbers[1], step.numbers[2], step.numbers[3]};
    Real value = sample;
    if (isLevel) {
      value = levelOf(sample, levels);
    } else {
      switch (step.opcode) { FOR_EACH_SIMPLE_OPERATION(APPLY) }
    }
    if (to == FLOATS) {
      if (!isLevel && ANY(overflowsFloat(value) != 0)) flags->overflowed = 1;
      storeFloating(value, out, FLOATS, at, count - at);
    } else {
      storeLowBits(CONVERT(int, value), out, to, at, count - at);
    }
  }
}

kernel void evaluateOne(global const void* restrict in, int from, Instruction step,
                        global void* restrict out, int to, int count, global CastFlags* flags) {
  takeStep(false, in, from, step, out, to, count, flags);
}

// This takes fewer registers.
kernel void quantize(global const void* restrict in, int from, Instruction step,
                     global void* restrict out, int to, int count, global CastFlags* flags) {
  takeStep(true, in, from, step, out, to, count, flags);
}
