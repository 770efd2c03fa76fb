#pragma once

// How values find their place in a table of `length` entries that spans [low, high].
typedef struct {
  double low, high;
  double rangeLow, rangeHigh;  // with `rescales`, what is stretched onto that span first
  int length;
  int channels;  // of an entry
  int rescales;
  int blends;  // between two entries; otherwise each has an equal share
} LookupArgs;
