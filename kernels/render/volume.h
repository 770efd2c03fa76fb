#pragma once

// One channel of a volume, of which a slab holds `planes` z planes. Offsets are in samples.
typedef struct {
  int size[3];
  int stride[3];
  int start;       // of the slab's first plane, in the slab
  int firstPlane;  // the number of that plane
  int planes;
  int cells[3];
} Volume;

// For skipping, the volume is summarised in cells: cubes of this many voxels a side.
enum { CELL_BITS = 2, CELL = 1 << CELL_BITS };
