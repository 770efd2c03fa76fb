// Compares arrays of types A and B. Samples agree when they are equal, both NaN, or no further
// apart than absolute + relative * |b|.

DEFINE_LOAD(loadA, A)
DEFINE_LOAD(loadB, B)

// Infinite when only one is NaN.
double gapBetween(A a, B b) {
#if A_FLOATING || B_FLOATING
  const double x = a, y = b;
  if (x == y || (x != x && y != y)) return 0;
  return x != x || y != y ? INFINITY : fabs(x - y);
#else
  // In 64-bit integers, since doubles would lose the last digits.
  const ulong x = a < 0 ? -(ulong)a : (ulong)a, y = b < 0 ? -(ulong)b : (ulong)b;
  return (a < 0) == (b < 0) ? (double)(x > y ? x - y : y - x) : (double)x + (double)y;
#endif
}

bool exceeds(double gap, B b, double absolute, double relative) {
  return gap > 0 && (gap == INFINITY || gap > absolute + relative * fabs((double)b));
}

// A quick test that most vectors of equal arrays pass.
bool surelyEqual(global const A* a, global const B* b, int count) {
#if SAME_TYPE
  return !ANY(loadA(a, count) != loadB(b, count));
#else
  return false;
#endif
}

#include "kernels/reduce/diff.h"

kernel void compare(global const A* a, global const B* b, int count, double absolute,
                    double relative, global Finding* partials) {
  Finding finding = {0, 0, 0};
  FOR_EACH_SHARED(first, count) {
    if (surelyEqual(a + first, b + first, count - first)) continue;
    for (int i = first; i < min(first + LANES, count); ++i) {
      const double gap = gapBetween(a[i], b[i]);
      finding.differing += exceeds(gap, b[i], absolute, relative);
      if (gap > finding.largestGap) {
        finding.largestGap = gap;
        finding.at = i;
      }
    }
  }
  partials[get_global_id(0)] = finding;
}

// Whitens the pixel of each differing sample. The slab starts at sample `start` of the array.
kernel void markDifferences(global const A* a, global const B* b, int count, double absolute,
                            double relative, global uchar* picture, long start, long xStride,
                            long width, long yStride, long height) {
  FOR_EACH_VECTOR(first, count) {
    if (surelyEqual(a + first, b + first, count - first)) continue;
    for (int i = first; i < min(first + LANES, count); ++i) {
      if (!exceeds(gapBetween(a[i], b[i]), b[i], absolute, relative)) continue;
      picture[(start + i) / yStride % height * width + (start + i) / xStride % width] = 255;
    }
  }
}
