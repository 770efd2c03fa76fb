// Shared by the convolution kernels. Each takes the axes slowest first and the taps in order, from
// an empty sum, and keeps intermediate results in the type WORK. So all give the same bytes.

#include "kernels/convolve/convolve.h"

// With ROUNDS_PRODUCTS there is no fused multiply-add, so opposite products cancel exactly, as in
// unu.
#if ROUNDS_PRODUCTS
#define ADD_PRODUCT(weight, value, sum) ((weight) * (value) + (sum))
#define EMPTY_SUM 0.0f
#else
#define ADD_PRODUCT fma
#define EMPTY_SUM (-0.0f)
#endif

// True if any of the first `count` lanes is NaN or infinite.
INLINE bool isAnyMissing(V(WORK) values, int count) {
  return IS_ANY_SET(CONVERT(int, !IS_FINITE(values)) & (laneNumbers() < count));
}

#define AXIS_PARAMETERS(axis)                                                                      \
  TapLine axis, global const int *restrict axis##First, global const WORK *restrict axis##Weights, \
      WORK axis##Pad
#define FIRST_TAP(axis, j) (axis.isUniform ? (j) + axis##First[0] : axis##First[j])
