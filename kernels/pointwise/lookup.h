#pragma once

// How values map to positions in a lookup table of `length` entries that spans [low, high].
typedef struct {
  double low, high;
  double rangeLow, rangeHigh;  // with `rescales`, this range is first stretched onto that span
  int length;
  int channels;  // of an entry
  int rescales;
  int blends;  // nonzero to interpolate linearly; otherwise each entry is an equal bin
} LookupArgs;
