#include "kernels/levels.h"

// unu's rule, in its order of operations: which part holds each value. NaN falls in the first.
V(double) levelOf(V(double) value, Levels levels) {
  const V(double) scaled = levels.count * (value - levels.low), width = levels.high - levels.low;
  const V(double) level =
      DIVIDES ? scaled / width : QUOTIENT(scaled, width, SPLAT(double, levels.reciprocal));
  const V(double) inside = value >= levels.high ? SPLAT(double, levels.count) : level;
  const V(double) result = LESSER(inside, SPLAT(double, levels.count - 1));
  return (value >= levels.low) & (SPLAT(double, levels.low) != levels.high) ? result
                                                                            : SPLAT(double, 0);
}
