#pragma once

// Each holds z, y and x. Output j reads positions from j + first.
typedef struct {
  int size[3];
  int made[3];
  int first[3];
} MarchShape;
