#pragma once

// One axis of a tile: `made` positions, from number `first` of the `size` that the input has. They
// are `step` apart, and slower axes may follow. Padded, it has `radius` more at each end.
typedef struct {
  int size, made, first, radius, step;
} PaddedLine;

typedef struct {
  PaddedLine x, y, z;
  int width, rows, planes;
  int boundary;
} Padded;
