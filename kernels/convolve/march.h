#pragma once

// A patch has CELLS samples for each of TEAM work items, in rows of PITCH.
enum { TEAM = 256, CELLS = 8, PITCH = 64, PATCH = TEAM * CELLS };

// Each holds z, y and x. Output j reads positions from j + first.
typedef struct {
  int size[3];
  int outputSize[3];
  int first[3];
} MarchShape;
