#pragma once

// A non-spatial axis, such as channels or time. Each of its `count` layers is resliced alike.
typedef struct {
  int count, inStride, outStride;
} Layers;

// Output voxel (x, y, z) of a tile lies at origin + x * step[0] + y * step[1] + z * step[2] in the
// input's index space, in fixed point with `fractionBits`.
typedef struct {
  long origin[3];
  long step[3][3];
  long background;  // the bits of a sample
  int fractionBits;
  int type;
  int size[3], stride[3], start;  // of the tile
  int block[3];                   // the voxels that one work item computes
  int degree[3];                  // of the B-spline that weighs a vote, on each input axis: 0 to 2
  Layers layers;
} Slices;

// Samples that are interpolated as doubles get more bits.
enum { USUAL_FRACTION_BITS = 32 };
