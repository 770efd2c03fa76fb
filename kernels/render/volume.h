#pragma once

// One channel of a volume, as far as a slab holds it.
typedef struct {
  int size[3];
  int stride[3];
  int start;       // of the slab's first plane, in the slab
  int firstPlane;  // the number of that plane
  int planes;
  int cells[3];
} Volume;

// The volume is summarised in cubes of this many samples a side.
enum { CELL_BITS = 2, CELL = 1 << CELL_BITS };
