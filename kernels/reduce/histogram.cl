// Histograms. Work items count into `rows` separate histograms, which the host adds up; each has an
// extra bin for samples out of range. The same kernel finds exact percentiles, by counting one
// 13-bit digit of the samples in each pass. For 8 or 16 bits, a CPU counts each value and the host
// bins them.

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

#if CPU
// For samples of 8 or 16 bits, with a bin for each pattern of bits. Rows are as below.
kernel void countPatterns(global const void* in, int type, int count, global uint* counts) {
  const int bins = 1 << bitsOf(type);
  global uint* const rows[2] = {counts + 2 * get_group_id(0) * (bins + 1),
                                counts + (2 * get_group_id(0) + 1) * (bins + 1)};
#define COUNT_AS(T)                                                          \
  FOR_EACH_SHARED(i, count) {                                                \
    SCATTERED global const T* const samples = (global const T*)in + i;       \
    if (count - i >= LANES) {                                                \
      UNROLLED FOR_EACH_LANE(lane)++ rows[lane % 2][samples[lane]];          \
    } else {                                                                 \
      for (int lane = 0; lane < count - i; ++lane) ++rows[0][samples[lane]]; \
    }                                                                        \
  }
  if (bytesOf(type) == 1) {
    COUNT_AS(uchar)
  } else {
    COUNT_AS(ushort)
  }
}
#endif

// A CPU's work item alternates between two rows of its own, so that it need not wait on one bin. A
// GPU's work group counts in local memory, if it is given enough.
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
