#include "kernels/levels.h"

COLD V(double) dividedBy(V(double) value, double divisor) { return value / divisor; }

// Returns the bin that holds each value, with unu's order of operations. NaN falls in the first.
INLINE V(double) levelOf(V(double) value, Levels levels) {
  const V(double) scaled = levels.count * (value - levels.low), width = levels.high - levels.low;
  V(double) level = QUOTIENT(scaled, width, SPLAT(double, levels.reciprocal));
  if (levels.reciprocal == 0) level = dividedBy(scaled, levels.high - levels.low);
  const V(double) inside = value >= levels.high ? SPLAT(double, levels.count) : level;
  const V(double) result = LESSER(inside, SPLAT(double, levels.count - 1));
  return (value >= levels.low) & (SPLAT(double, levels.low) != levels.high) ? result
                                                                            : SPLAT(double, 0);
}
