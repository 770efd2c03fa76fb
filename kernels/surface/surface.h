#pragma once

// A slab of region numbers, as ints. A number counts from 1 through the labels of a layer. Around
// the slab's own rows lie `margins` of their neighbours, and 0 beyond the array.
typedef struct {
  int width, rows, planes;  // its own
  int firstRow, firstPlane;
  int margins[3];
  int strides[3];
} NumberSlab;

// Ints after each row's margin, so that a vector may be read from any voxel.
enum { ROW_SLACK = 32 };

// The Crofton formula counts the pairs of voxels that straddle the outline, along 13 directions. A
// class is the directions that are mirror images; class c + 1 has a bit for each axis that they
// span.
enum { DIRECTIONS = 13, DIRECTION_CLASSES = 7 };

typedef struct {
  int steps[DIRECTIONS];   // offsets in the slab
  int shifts[DIRECTIONS];  // 8 times the class
} Directions;

// Voxels of one region, side by side in a row. A run ends at each multiple of LONGEST_RUN.
enum { LONGEST_RUN = 32, STARTS_AT_CORNER = 1, ENDS_AT_CORNER = 2, NO_PEAK = 255 };
typedef struct {
  unsigned long exits;  // for each class, a byte: the steps that leave the region
  int number, x, y, z;
  int length;
  unsigned short corners;  // whether its ends may be corners of the region's convex hull
  unsigned short peak;     // its first voxel that has the region's greatest value
} Run;

// A cell is the cube between eight voxels' centres; cell (x, y, z) has voxel (x, y, z) as its last
// corner. Bit dx + 2 dy + 4 dz of its code is set if that corner is in the region. A region's
// surface passes through each cell whose code is neither 0 nor 255.
enum { POSITION_BITS = 21, CROSSING_BITS = 10, WHOLE_EDGE = 1 << CROSSING_BITS, CODE_BITS = 8 };
enum { IS_SHARED = 1 << 3 * CROSSING_BITS };
typedef struct {
  unsigned long position;  // x in the lowest bits
  unsigned int numberAndCode;

  // How far along each of the three edges that end at the last corner the surface crosses it. With
  // IS_SHARED, the cell is also on that region's surface in the other label map.
  unsigned int crossings;
} Cell;

// A tree of boxes around the cells of one region, for the search for the nearest.
enum { BRANCHES = 16, MOST_TREE_LEVELS = 8, NO_TREE = -1 };
typedef struct {
  int at[3][BRANCHES];
} Leaf;
typedef struct {
  int low[3][BRANCHES], high[3][BRANCHES];
  int firstChild, children, holdsLeaves;
} Branch;

// A branch to make. Unless `cells` is 0, its leaves are made too, of that many from `firstCell` on.
typedef struct {
  int branch, firstChild, children;
  int firstCell, cells;
} BranchTask;

typedef struct {
  double along[3];
} Spacings;

// On a CPU, a work item searches for this many neighbouring cells.
enum { CPU_QUERIES = 64 };
