#include "kernels/render/volume.h"

// On a GPU, rays read a copy in which each cube is a brick: its samples lie together. Neighbouring
// rays then share cache lines whichever way they run.
#define BRICK (CELL * CELL * CELL)

#define MAX 0
#define MIN 1
#define MEAN 2
#define SUM 3

// A minimum is the maximum of the negated samples.
#define SIGN (MEASURE == MIN ? -1.0f : 1.0f)

// An integer in the order of the floats, for atomic_min.
int orderedBits(int bits) { return bits < 0 ? bits ^ INT_MAX : bits; }
