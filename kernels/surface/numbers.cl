// Turns a slab of labels or values into region numbers with a margin, so that the kernels that
// follow outlines need know no sample type, and check no bounds. A work item takes one row.

#include "kernels/surface/surface.h"

// The row y of plane z, counted from the slab's first own row.
INLINE int rowStart(NumberSlab grid, int y, int z) {
  return (z + grid.margins[2]) * grid.strides[2] + (y + grid.margins[1]) * grid.strides[1] +
         grid.margins[0];
}

// The start of that row among the samples, or -1 if they lack it.
INLINE int sampleRow(RegionSlab slab, NumberSlab grid, int y, int z) {
  y += grid.firstRow - (int)slab.corner[1];
  z += grid.firstPlane - (int)slab.corner[2];
  const int start = (z * slab.height + y) * slab.width;
  return y >= 0 && y < slab.height && z >= 0 && start < slab.count ? start : -1;
}

// The last int of a row's slack is 0 if the row has no region.
INLINE bool isOccupied(global const int* numbers, int start, NumberSlab grid) {
  return numbers[start - grid.margins[0] + grid.strides[1] - 1] != 0;
}

// With no `index`, the values above `iso` get the number `slots`.
kernel void numberRegions(SLAB_PARAMETERS, NumberSlab grid, global const LabelEntry* index,
                          uint slots, double iso, global int* numbers) {
  const int rows = grid.strides[2] / grid.strides[1], row = get_global_id(0);
  if (row >= rows * (grid.planes + 2 * grid.margins[2])) return;
  const int y = row % rows - grid.margins[1], z = row / rows - grid.margins[2];
  const int from = sampleRow(slab, grid, y, z);
  global int* const out = numbers + row * grid.strides[1];
  for (int x = 0; x < grid.margins[0]; ++x) out[x] = 0;
  LabelEntry last = {0};
  V(int) seen = 0;
  int x = 0;
  for (; from >= 0 && x < grid.width; x += LANES) {
    V(int) found;
    if (index) {
      bool isFraction = false;
      const V(long) own = loadLabels(SLAB, from + x, from + grid.width, &isFraction);
      found = last.first;
      if (IS_ANY_SET(own != last.label)) {
        long lanes[LANES];
        int numbered[LANES];
        STORE(own, lanes);
        ROLLED_ON_CPU FOR_EACH_LANE(lane) {
          if (lanes[lane] != last.label) last = lookUp(index, slots, lanes[lane]);
          numbered[lane] = last.first;
        }
        found = LOAD(numbered);
      }
    } else {
      const V(double) value = loadWork(values, slab.valueType, from + x, grid.width - x);
      found = CONVERT(int, value > iso) & (laneNumbers() < grid.width - x) & (int)slots;
    }
    seen |= found;
    STORE(found, out + grid.margins[0] + x);
  }
  for (x += grid.margins[0]; x < grid.strides[1] - 1; ++x) out[x] = 0;
  out[x] = IS_ANY_SET(seen != 0);
}

// A kernel that lists records is launched twice. With no `records` it puts each row's count in
// `places`, and marks the vectors that have any. The host then turns the counts into the index of
// each row's first record.
#define LIST_PARAMETERS(Record) \
  int firstRow, int rowCount, global int *places, global ulong *marks, global Record *records

INLINE ulong markOf(int x) { return 1UL << (uint)x / LANES % 64; }
