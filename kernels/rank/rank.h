#pragma once

// A CPU's work item takes several neighbouring rows.
enum { ROWS_IN_ITEM = 16 };

// How samples become keys. For a maximum they are reversed, so that it is the least.
typedef struct {
  int isSigned, isFloating, isReversed;
} KeyArgs;

// One axis of a tile: `made` positions, from number `first` of the `size` that the input has. They
// are `step` apart, and slower axes may follow. Padded, it has `radius` more at each end.
typedef struct {
  int size, outputSize, first, radius, step;
} PaddedLine;

typedef struct {
  PaddedLine x, y, z;
  int width, rows, planes;
  int boundary;
  KeyArgs keying;
} Padded;
