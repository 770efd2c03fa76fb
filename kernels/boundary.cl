#include "kernels/boundary.h"

// The position that `at` reads on an axis of `size`, or -1 for none. Mirroring is unu's: -1 reads
// 1, but `size` reads size - 1.
long sourceOf(long at, long size, int boundary) {
  if (at >= 0 && at < size) return at;
  if (boundary == BLEED) return at < 0 ? 0 : size - 1;
  if (boundary == WRAP) return (at % size + size) % size;
  if (boundary != MIRROR) return -1;
  const long folded = abs(at) % (2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}
