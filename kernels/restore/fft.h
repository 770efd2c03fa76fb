#pragma once

// A cell is FFT_WIDTH complex samples, which are neighbours along x.
enum { FFT_WIDTH = 16 };

// The transform along one axis.
typedef struct {
  int length;
  int turns;  // where exp(-2 pi i k / length) starts in the table, for k from 0
  int stages;
  int radices;  // four bits for each stage, the first lowest
} FftAxis;

// A real block of x.length by 2 * y.length by z.length samples, as complex ones: row y is the real
// part, and row y + y.length the imaginary. Cell (strip * rows + z * pitch + y) holds the columns
// from strip * FFT_WIDTH.
typedef struct {
  FftAxis x, y, z;
  int pitch;   // odd, so that the planes do not share a cache's sets
  int rows;    // a multiple of FFT_WIDTH
  int twists;  // where exp(pi i y / (2 * y.length)) starts in the table
} FftBlock;

// What the pass along x does with the spectrum.
enum { SAVES_RESPONSE, CONVOLVES, CORRELATES };

// The steps of Richardson-Lucy between transforms, in order. The last two then alternate.
enum { TAKES_PSF, TAKES_COVERAGE, TAKES_DATA, STARTS_ESTIMATE, TAKES_RATIO, UPDATES_ESTIMATE };

// A voxel's correction is divided by its coverage, but multiplied by no more than this.
enum { GREATEST_GAIN = 256 };

// A dense box that is copied to or from a block, where it starts at `corner`. The block holds
// (value - offset) / scale.
typedef struct {
  double offset, scale;
  int type;
  int size[3], corner[3];
  int toData[3];  // from a voxel's place in the estimate to its place in the data
} BlockCopy;
