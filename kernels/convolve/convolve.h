#pragma once

// The filter of one axis: `taps` weights for each of `outputSize` outputs, from `size` inputs.
// Output j reads inputs from FIRST_TAP(axis, j) on. If `isUniform`, all outputs share one row of
// weights. Otherwise weight t of output j is at j * taps + t on a CPU, and at t * outputSize + j on
// a GPU.
typedef struct {
  int size;
  int outputSize;
  int taps;
  int isUniform;
} TapLine;

// The arguments of one launch, which reads `count` samples of type `from`, and writes type `to`.
typedef struct {
  int from, to;
  int count;
  int boundary;
  int flagsNonFinite;  // if nonzero, a NaN or infinite result sets the kernel's flag
} ConvolutionPass;

// A CPU keeps this many bytes of sums in registers, and fuses z only if it has at most these taps.
enum { BLOCK_BYTES = 256, MOST_PLANE_TAPS = 16 };

// How a launch is divided on a CPU. Each work item computes a patch of `width` by `height` samples.
typedef struct {
  int channels;  // interleaved samples at each x; or at each y, if lines are transposed
  int width, height;
  int rowsAtOnce;          // how many input rows are in local memory at a time
  int pitch;               // of rows in local memory
  int margin;              // room before each of those rows, for the boundary's samples
  int filtersY, filtersX;  // whether this launch filters along y, and along x
  int transposesLines;     // whether lines are transposed into columns, and back
} PatchArgs;

// How a launch is divided on a GPU. It filters the middle axis of an array of inner x size x outer.
typedef struct {
  int inner, outer;
  int width;          // this many neighbouring work items take adjacent columns: one strip
  int strips;         // the number of strips across `inner`
  int spreadsAcross;  // if nonzero, a work item's lanes are columns, `width` apart
} Strips;
