// Every convolution kernel takes the axes slowest first and the taps in order, from an empty sum,
// and keeps what lies between two axes in WORK. So all give the same bytes.

#include "kernels/convolve/convolve.h"

// unu rounds each product, so that opposite ones cancel exactly.
#if SUMS_AS_UNU
#define ADD_PRODUCT(weight, value, sum) ((weight) * (value) + (sum))
#define EMPTY_SUM 0.0f
#else
#define ADD_PRODUCT fma
#define EMPTY_SUM (-0.0f)
#endif

// Of the first `count` lanes.
INLINE bool isAnyMissing(V(WORK) values, int count) {
  return IS_ANY_SET(CONVERT(int, !IS_FINITE(values)) & (laneNumbers() < count));
}

#define AXIS_PARAMETERS(axis)                                                                      \
  TapLine axis, global const int *restrict axis##First, global const WORK *restrict axis##Weights, \
      WORK axis##Pad
#define FIRST_TAP(axis, j) (axis.isUniform ? (j) + axis##First[0] : axis##First[j])
