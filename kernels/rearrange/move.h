#pragma once

// A transpose works in squares of this side. A CPU's work item takes one square of several planes.
#define SIDE_FOR(sampleBytes) ((sampleBytes) == 8 ? 32 : 64)
enum { PLANES_IN_GROUP = 8 };

// One axis of a strided copy. Index p, of `count`, is written at p * toStride. A plain axis, whose
// `size` is 0, reads at p * fromStride. Otherwise the boundary condition maps first + p to one of
// `size` indices, which are `fromStride` apart.
typedef struct {
  long first, size;
  int count, fromStride, toStride;
} MovedAxis;

enum { MOST_MOVED_AXES = 16 };

typedef struct {
  MovedAxis axes[MOST_MOVED_AXES];
  long from;
  int to;
  int rank;
  int boundary;

  // Each position of the first axis has this many samples, which lie together on both sides. A row
  // is all of those, and there are `rows`. For `transpose` that counts planes of two axes.
  int channels;
  int rows;

  // Samples of a row from `plainBegin` to `plainEnd` lie together on both sides, with the input's
  // further on by `plainShift`.
  int plainBegin, plainEnd;
  long plainShift;
} Move;
