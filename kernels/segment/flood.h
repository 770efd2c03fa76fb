#pragma once

// A flood keeps its volume in bricks. A brick has up to BRICK_COLUMNS columns, each of up to
// BRICK_ROWS vectors, one for each y. One word says which vectors of a column are dirty.
enum { BRICK_LANES = 16, BRICK_ROWS = 32, BRICK_COLUMNS = 64 };

// Side 2a of a voxel or a brick faces down axis a, and side 2a + 1 faces up it.
enum { SIDES = 6, NO_SLOT = -1 };

// No flood has come to this side of the brick.
#define NOT_WOKEN 0xffffffffU

// A slot holds one brick: two planes of keys, and then a byte of links for each voxel.
typedef struct {
  int vectors, rows, planes;  // along x, y and z
  unsigned int steps[3];      // the length of a step along each axis
} BrickShape;

// One brick of a launch. `number` places its dirty words, which are never paged out.
typedef struct {
  int slot, number;
  int corner[3];  // within the launch's box
  int slotsBeside[SIDES], numbersBeside[SIDES];
} BrickTask;

// The box that bricks are loaded from or painted to, and its types.
typedef struct {
  unsigned long labelBias;  // added to a label, to make an unsigned key in the same order
  int size[3], first;       // `first` is its offset in the output
  int heightType, seedType, maskType;
  int maskHoldsRegions;  // then it has a margin of 1, and water never passes between two labels
  int dynamic;           // without seeds, every voxel starts this far above its height
} FloodBox;

// What a flood without seeds makes of a voxel.
enum { DRY, IN_LAKE, AT_BOTTOM };
