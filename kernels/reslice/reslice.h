#pragma once

// Positions on an axis that is not spatial.
typedef struct {
  int count, inStride, outStride;
} Layers;

// Sample (x, y, z) of a tile lies at origin + x * step[0] + y * step[1] + z * step[2] in the volume
// that it is made from, in fixed point.
typedef struct {
  long origin[3];
  long step[3][3];
  long background;  // the bits of a sample
  int fractionBits;
  int type;
  int size[3], stride[3], start;  // of the tile
  int block[3];                   // what one work item makes
  Layers layers;
} Slices;

// Samples that are blended as doubles get more.
enum { USUAL_FRACTION_BITS = 32 };
