// Copies the samples at listed columns, rows and planes, as floats or doubles.

#include "kernels/restore/restore.h"

// Reads the columns that a table lists, which rise or else step by at most 1.
INLINE V(double)
    loadColumns(global const void* in, int type, int row, global const int* columns, int count) {
  const int last = min(count, LANES) - 1;
  if (columns[last] - columns[0] == last) return loadWork(in, type, row + columns[0], count);
  double lanes[LANES];
#define READ_LANES(T) \
  FOR_EACH_LANE(lane) lanes[lane] = ((global const T*)in)[row + columns[min(lane, last)]]
  WITH_TYPE(type, READ_LANES)
  return LOAD(lanes);
}

// `places` lists the input's index of each column, then of each row, then of each plane.
kernel void gather(global const void* in, int from, VolumeShape given, global void* out, int to,
                   VolumeShape wanted, global const int* places) {
  const int y = get_global_id(1), z = get_global_id(2), width = wanted.size[0];
  if (y >= wanted.size[1]) return;
  const int plane = places[width + wanted.size[1] + z];
  const int row = given.start + (plane * given.size[1] + places[width + y]) * given.size[0];
  const int first = wanted.start + (z * wanted.size[1] + y) * width;
  FOR_EACH_VECTOR(x, width) {
    storeFloating(loadColumns(in, from, row, places + x, width - x), out, to, first + x, width - x);
  }
}
