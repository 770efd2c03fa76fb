#include "kernels/reduce/sum.h"

// Sums sample * scale - offset, or its square, over the finite samples, in 93-bit fixed point. Each
// term must lie in [-1, 1].
kernel void sum(global const void* in, int type, int count, double scale, double offset,
                int squares, global FixedSum* partials) {
  V(long) totals[LIMBS + 1] = {0};
  FOR_EACH_SHARED(i, count) {
    const V(double) value = loadWork(in, type, i, count - i), term = value * scale - offset;
    const V(long) counts = IS_FINITE(value) & CONVERT(long, laneNumbers() < count - i);
    V(double) rest = counts ? (squares ? term * term : term) : SPLAT(double, 0);
    totals[LIMBS] += counts & 1;
    // Adding this rounds to the limb's unit, and leaves the number of units in the low bits.
    double rounder = 0x1.8p52;
    UNROLLED for (int limb = 0; limb < LIMBS; ++limb) {
      rounder /= 1L << LIMB_BITS;
      const V(double) rounded = rest + rounder;
      totals[limb] += AS(long, rounded) - as_long(rounder);
      rest -= rounded - rounder;
    }
  }
  UNROLLED for (int field = 0; field <= LIMBS; ++field) {
    long lanes[LANES], total = 0;
    STORE(totals[field], lanes);
    FOR_EACH_LANE(lane) total += lanes[lane];
    global FixedSum* const partial = partials + get_global_id(0);
    *(field < LIMBS ? partial->limbs + field : &partial->terms) = total;
  }
}
