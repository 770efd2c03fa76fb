#pragma once

// The taps of one axis. Output j reads positions from firstTap(j). When `isUniform`, every output
// has the same weights and `first` one entry. Otherwise weight t of output j is at j * taps + t on
// a CPU, and at t * made + j on a GPU.
typedef struct {
  int size;
  int outputSize;
  int taps;
  int isUniform;
} TapLine;

// One pass over a tile, from `count` samples of the type `from`.
typedef struct {
  int from, to;
  int count;
  int boundary;
  int watches;  // set to have a result that is not finite raise the flag
} ConvolutionPass;

// A CPU works on this many bytes of sums at once, and takes up to this many planes together.
enum { BLOCK_BYTES = 256, MOST_PLANE_TAPS = 16 };

// How a CPU's work items share a pass. Each makes up to `width` samples of `height` rows.
typedef struct {
  int channels;  // samples for each position along x; or along y, when lines are turned
  int width, height;
  int rowsAtOnce;  // of those that it reads
  int pitch;       // of rows in local memory
  int margin;      // room before each of them, for what lies outside
  int weighsY, weighsX;
  int turnsLines;
} PatchArgs;

// How a GPU's work items share a pass along the middle axis of inner x size x outer.
typedef struct {
  int inner, outer;
  int width;  // this many neighbours take columns that lie side by side
  int strips;
  int spreadsAcross;  // an item's lanes are columns, `width` apart
} Strips;
