#pragma once

// A work group has GROUP_SIZE work items, with CELLS samples each. They form a patch with rows of
// PITCH.
enum { GROUP_SIZE = 256, CELLS = 8, PITCH = 64, PATCH = GROUP_SIZE * CELLS };

// The input and output sizes of a tile, each as z, y, x. Output j reads inputs from j + first on.
typedef struct {
  int size[3];
  int outputSize[3];
  int first[3];
} MarchShape;
