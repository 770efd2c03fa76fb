// 1op, 2op and 3op. The host defines OPERATION, an expression in a, b and c, and for each operand
// its type (A, B, C) and its form (A_FORM and so on). With CASTS, arrays go through OUT first.

#define CONSTANT 0
#define ARRAY 1
#define PER_CHANNEL 2

typedef V(double) Real;

#define ZERO SPLAT(double, 0)
#define ONE SPLAT(double, 1)
#define TRUTH(mask) ((mask) ? ONE : ZERO)

Real compared(Real a, Real b) { return TRUTH(a > b) - TRUTH(a < b); }

Real signedPower(Real a, Real power) { return a < 0 ? -raised(-a, power) : raised(a, power); }

Real flippedPower(Real a, Real power) {
  const Real magnitude = 1 - raised(1 - LESSER(ONE, fabs(a)), power);
  return power == 1 ? a : (a < 0 ? -magnitude : magnitude);
}

// Of the whole parts. A negative remainder has the divisor added to it, and a divisor of 0 gives 0.
Real modulo(Real a, Real b) {
  const Real remainder = fmod(trunc(a), trunc(b));
  return trunc(b) == 0 ? ZERO : (remainder < 0 ? remainder + trunc(b) : remainder + 0);
}

// x up to `width` below the limit; from there it bends to approach the limit.
Real smoothLesser(Real x, Real width, Real limit) {
  const double halfRootPi = 0.886226925452758;
  const Real knee = limit - width;
  const Real bent = erf((x - knee) * halfRootPi / (limit - knee)) * (limit - knee) + knee;
  return knee < limit ? (x < knee ? x : bent) : LESSER(x, limit);
}

Real gaussian(Real x, Real mean, Real sigma) {
  const double rootTwoPi = 2.5066282746310002;
  return exp(-(x - mean) * (x - mean) / (2 * sigma * sigma)) / (sigma * rootTwoPi);
}

// The modified Bessel function I0(x) times exp(-x), by its power series or its asymptotic one.
Real scaledBessel(Real x) {
  Real near = 1, nearTerm = 1, far = 1, farTerm = 1;
  for (int k = 1; k <= 40; ++k) {
    nearTerm *= x * x / (4.0 * k * k);
    near += nearTerm;
    farTerm *= (2.0 * k - 1) * (2.0 * k - 1) / (8.0 * k * x);
    far += farTerm;
  }
  return x < 20 ? near * exp(-x) : far / sqrt(2 * M_PI * x);
}

Real rician(Real x, Real mean, Real sigma) {
  const Real variance = sigma * sigma;
  const Real gap = x - fabs(mean);
  const Real density =
      x / variance * exp(-gap * gap / (2 * variance)) * scaledBessel(fabs(x * mean) / variance);
  return x < 0 ? SPLAT(double, QUIET_NAN) : density;
}

#include "kernels/pointwise/operate.h"

#define DEFINE_OPERAND(name, type, form)                                                     \
  DEFINE_LOAD(name##Load, type)                                                              \
  Real name(global const type* samples, double number, int i, int count, Channels channels,  \
            V(int) * wrapped) {                                                              \
    if (form == CONSTANT) return number;                                                     \
    type lanes[LANES];                                                                       \
    if (form == PER_CHANNEL) {                                                               \
      FOR_EACH_LANE(lane) {                                                                  \
        lanes[lane] = samples[channels.first + (i + lane) / channels.step % channels.count]; \
      }                                                                                      \
    }                                                                                        \
    const Real value =                                                                       \
        CONVERT(double, form == ARRAY ? name##Load(samples + i, count - i) : LOAD(lanes));   \
    return CASTS ? CONVERT(double, truncatedNoting(value, wrapped)) : value;                 \
  }

DEFINE_OPERAND(operandA, A, A_FORM)
DEFINE_OPERAND(operandB, B, B_FORM)
DEFINE_OPERAND(operandC, C, C_FORM)

kernel void operate(global OUT* out, int count, Channels channels, global CastFlags* flags,
                    global const A* aSamples, double aNumber, global const B* bSamples,
                    double bNumber, global const C* cSamples, double cNumber) {
  V(int) wrapped = 0;
  FOR_EACH_VECTOR(i, count) {
    const Real a = operandA(aSamples, aNumber, i, count, channels, &wrapped);
    const Real b = operandB(bSamples, bNumber, i, count, channels, &wrapped);
    const Real c = operandC(cSamples, cNumber, i, count, channels, &wrapped);
    storeOut(truncatedNoting(OPERATION, &wrapped), out + i, count - i);
  }
  if (!OUT_FLOATING && ANY(wrapped != 0)) flags->wrapped = 1;
}
