#pragma once

// A CPU's work item takes several neighbouring rows.
enum { ROWS_IN_ITEM = 16 };

// How samples become unsigned keys of the same order. A maximum reverses them, and takes the least.
typedef struct {
  int isSigned, isFloating, isReversed;
} KeyArgs;

// One axis of a tile: `outputSize` positions, from index `first` of the input's `size`. They are
// `step` apart, and slower axes may follow. Padded, it has `radius` more positions at each end.
typedef struct {
  int size, outputSize, first, radius, step;
} PaddedLine;

typedef struct {
  PaddedLine x, y, z;
  int width, rows, planes;
  int boundary;
  KeyArgs keying;
} Padded;
