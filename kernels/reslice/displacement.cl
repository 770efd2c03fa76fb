// Reads a displacement field that lies on the output's grid.

#include "kernels/reslice/displacement.h"

typedef struct {
  global const float* components[3];
  FieldTile tile;
} Field;

INLINE void applyMatrix(const FieldTile* tile, const V(float) stored[3], V(float) moved[3]) {
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    moved[axis] =
        fma(SPLAT(float, tile->matrix[2][axis]), stored[2],
            fma(SPLAT(float, tile->matrix[1][axis]), stored[1], tile->matrix[0][axis] * stored[0]));
  }
}

// The displacements of `count` voxels of a row, from (x, y, z) on. Lanes past them repeat the last.
INLINE void displacementsInRow(const Field* field, int x, int y, int z, int count,
                               V(float) moved[3]) {
  const int* const stride = field->tile.stride;
  V(float) stored[3];
  ROLLED_ON_CPU for (int i = 0; i < 3; ++i) {
    global const float* const first = field->components[i] + (field->tile.start[i] + x * stride[0] +
                                                              y * stride[1] + z * stride[2]);
    if (stride[0] == 1 && count == LANES) {
      stored[i] = LOAD(first);
    } else {
      stored[i] = gatherFloats(first, LESSER(laneNumbers(), SPLAT(int, count - 1)) * stride[0]);
    }
  }
  applyMatrix(&field->tile, stored, moved);
}
