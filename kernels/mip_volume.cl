// One channel of a volume, as far as a slab holds it.
typedef struct {
  int size[3];
  int stride[3];
  int start;       // of the slab's first plane, in the slab
  int firstPlane;  // the number of that plane
  int planes;
  int cells[3];
} Volume;

// The volume is summarised in cubes of this many samples a side.
#define CELL 4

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
