#pragma once

// A tile of a displacement field, whose three components each come in a buffer. They may be one and
// the same. Offsets are in floats.
typedef struct {
  int start[3];        // of each component, at the first voxel
  int stride[3];       // along x, y and z
  float matrix[3][3];  // by columns: from the components to the coordinates that the kernel uses
} FieldTile;

// A tile of vectors or tensors, which turnComponents rotates.
typedef struct {
  int type, size[3], stride[3], start;
  int componentStride, count;  // 3 for a vector, 6 for a symmetric tensor, or 9
  int before[3], after[3];     // 1 if the field goes on past that end of the tile, else 0
  float linear[3][3];          // by columns: the Jacobian without the field
  float toIndex[3][3];         // by columns: from the components' frame to the grid's indices
  double background;
} Turning;
