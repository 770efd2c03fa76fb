// Adds the values in a range to `rows` histograms, which the host adds up. Each has one more bin,
// for what does not count.

#include "kernels/reduce/histogram.h"

INLINE V(int) binsOf(V(double) value, Levels levels, KeyDigit digit) {
  if (!digit.isUsed) {
    return CONVERT(int, (value >= levels.low) & (value <= levels.high)
                            ? levelOf(value, levels)
                            : SPLAT(double, levels.count));
  }
  const V(long) bits = AS(long, value + 0);
  const V(ulong) place = (AS(ulong, bits ^ (bits >> 63 | LONG_MIN)) - digit.first) >> digit.shift;
  const V(ulong) bins = (ulong)levels.count;
  return CONVERT(int, IS_FINITE(value) & (place < bins) ? place : bins);
}

// A CPU's work item has two rows to itself, since a bin takes a while to be ready again. A GPU's
// group counts in local memory, if it is given enough.
kernel void histogram(global const void* in, int type, int count, global uint* counts, int rows,
                      Levels levels, KeyDigit digit, local uint* nearby, int nearbyBins) {
  const int bins = levels.count;
  global uint* row = counts + get_group_id(0) * (CPU ? 2 : 1) % rows * (bins + 1);
#if !CPU
  for (int i = get_local_id(0); i < nearbyBins; i += get_local_size(0)) nearby[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  FOR_EACH_SHARED(i, count) {
    const V(int) found = binsOf(loadWork(in, type, i, count - i), levels, digit);
    if (CPU && digit.isUsed && !IS_ANY_SET(found != bins)) continue;
    int places[LANES];
    STORE(laneNumbers() < count - i ? found : SPLAT(int, bins), places);
    SCATTERED const int* bin = places;
    UNROLLED FOR_EACH_LANE(lane) {
#if CPU
      ++(lane % 2 ? row + bins + 1 : row)[bin[lane]];
#else
      if (bin[lane] < nearbyBins) {
        atomic_inc(nearby + bin[lane]);
      } else if (bin[lane] < bins) {
        atomic_inc(row + bin[lane]);
      }
#endif
    }
  }
#if !CPU
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < nearbyBins; i += get_local_size(0)) {
    if (nearby[i] != 0) atomic_add(row + i, nearby[i]);
  }
#endif
}
