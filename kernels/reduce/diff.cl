// Compares two arrays. Samples agree when they are equal, both NaN, or no further apart than
// absolute + relative * |b|.

#include "kernels/reduce/diff.h"

#define PAIR_PARAMETERS                                                                         \
  global const void *a, int aType, global const void *b, int bType, int count, double absolute, \
      double relative
#define PAIR a, aType, b, bType, count, absolute, relative

// A quick test that most vectors of equal arrays pass.
INLINE bool surelyEqual(PAIR_PARAMETERS, int at) {
  if (aType != bType) return false;
#define RETURN_EQUAL(T) \
  return !IS_ANY_SET(LOAD_AS(T, a, at, count - at) != LOAD_AS(T, b, at, count - at))
  if (aType <= UCHARS) RETURN_EQUAL(uchar);
  if (aType <= USHORTS) RETURN_EQUAL(ushort);
  if (aType <= UINTS || aType == FLOATS) RETURN_EQUAL(uint);
  RETURN_EQUAL(ulong);
}

// In 64-bit integers, since doubles would lose the last digits.
COLD V(double) integerGaps(PAIR_PARAMETERS, int at) {
  const V(long) p = loadInteger(a, aType, at, count - at),
                q = loadInteger(b, bType, at, count - at);
  const V(long) pSign = isSigned(aType) ? p >> 63 : 0, qSign = isSigned(bType) ? q >> 63 : 0;
  const V(ulong) x = AS(ulong, p ^ pSign) - AS(ulong, pSign);
  const V(ulong) y = AS(ulong, q ^ qSign) - AS(ulong, qSign);
  return pSign == qSign ? CONVERT(double, x > y ? x - y : y - x)
                        : CONVERT(double, x) + CONVERT(double, y);
}

// A gap is infinite when only one is NaN, and 0 past the end. `differs` is 1 or 0.
INLINE V(double) gapsAt(PAIR_PARAMETERS, int at, V(int) * differs) {
  const V(double) x = loadWork(a, aType, at, count - at), y = loadWork(b, bType, at, count - at);
  const V(double) zero = 0, infinity = INFINITY;
  V(double) gap = (x != x) | (y != y) ? infinity : (x > y ? x - y : y - x);
  gap = (x == y) | ((x != x) & (y != y)) ? zero : gap;
  if (max(aType, bType) == LONGS || max(aType, bType) == ULONGS) gap = integerGaps(PAIR, at);
  gap = CONVERT(long, laneNumbers() < count - at) ? gap : zero;
  const V(double) allowed = absolute + relative * (y < 0 ? -y : y);
  *differs = CONVERT(int, (gap > 0) & ((gap == infinity) | (gap > allowed))) & 1;
  return gap;
}

kernel void compare(PAIR_PARAMETERS, global GroupDifference* partials) {
  GroupDifference finding = {0, 0, 0};
  V(int) differing = 0;
  FOR_EACH_SHARED(first, count) {
    if (surelyEqual(PAIR, first)) continue;
    V(int) differs;
    const V(double) gap = gapsAt(PAIR, first, &differs);
    differing += differs;
    if (!IS_ANY_SET(gap > finding.largestGap)) continue;
    double gaps[LANES];
    STORE(gap, gaps);
    FOR_EACH_LANE(lane) {
      if (gaps[lane] <= finding.largestGap) continue;
      finding.largestGap = gaps[lane];
      finding.at = first + lane;
    }
  }
  int counts[LANES];
  STORE(differing, counts);
  FOR_EACH_LANE(lane) finding.differing += counts[lane];
  partials[get_global_id(0)] = finding;
}

// Whitens the pixel of each differing sample. The slab starts at sample `start` of the array.
kernel void markDifferences(PAIR_PARAMETERS, global uchar* picture, long start, long xStride,
                            long width, long yStride, long height) {
  FOR_EACH_VECTOR(first, count) {
    if (surelyEqual(PAIR, first)) continue;
    V(int) differs;
    gapsAt(PAIR, first, &differs);
    int marks[LANES];
    STORE(differs, marks);
    ROLLED FOR_EACH_LANE(lane) {
      const long at = start + first + lane;
      if (marks[lane]) picture[at / yStride % height * width + at / xStride % width] = 255;
    }
  }
}
