#pragma once

// A non-spatial axis, such as channels or time. Each of its `count` layers is resliced alike.
typedef struct {
  int count, inStride, outStride;
} Layers;

// How a plane lies in a label map, for contour.cl.
typedef struct {
  int axes[3];   // the input's finer and coarser axis in the plane, and then the one across it
  int isTilted;  // nonzero if the plane moves along that last axis
  int reach;     // how many voxels a step between thick slices is followed, or 0 for a vote
} Contour;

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
  int unevenCount, firstSlice;    // see indexAmong(); the count is 0 if the slices are even
  int isDisplaced;  // nonzero if a field then moves each voxel; the fraction has the usual bits
  Contour contour;
  Layers layers;
} Slices;

// Samples that are interpolated as doubles get more bits.
enum { USUAL_FRACTION_BITS = 32 };

// In voxels. No lattice reaches half as far, so a point that moves further is outside in any case.
enum { FARTHEST_DISPLACEMENT = 1 << 30 };
