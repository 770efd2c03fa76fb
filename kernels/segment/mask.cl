#include "kernels/segment/mask.h"

// Loops over this work item's share of `count` items. Launch the kernel with gridOver.
#define FOR_EACH_OWN(at, count) \
  for (int at = get_global_id(0) * RUN, at##End = min(at + RUN, (int)(count)); at < at##End; ++at)

// The same for things in rows.
#define FOR_EACH_IN_ROWS(at, row, column, columns, count)                      \
  for (int at = get_global_id(0) * RUN, at##End = min(at + RUN, (int)(count)), \
           row = at / (columns), column = at - row * (columns);                \
       at < at##End; ++at, ++column, row += column == (columns), column *= column != (columns))

#define VECTORS_IN(count) (((count) + LANES - 1) / LANES)

// 1 in the lanes whose bits are set.
INLINE V(int) lanesOf(int bits) { return SPLAT(int, bits) >> laneNumbers() & 1; }
