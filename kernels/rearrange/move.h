#pragma once

// A transpose goes in squares, and a CPU's work item takes those of several planes.
#define SIDE_FOR(sampleBytes) ((sampleBytes) == 8 ? 32 : 64)
enum { PLANES_IN_GROUP = 8 };

// Position p of a move goes to p * toStride. On a plain axis, whose `size` is 0, it comes from
// p * fromStride. Otherwise the boundary says which of `size` positions first + p reads, and those
// are `fromStride` apart.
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
