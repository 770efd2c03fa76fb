#pragma once

// For a radix search of percentiles: doubles become unsigned keys of the same order, and a key's
// bin is (key - first) >> shift. If `isUsed` is 0, bins are equal ranges of values instead.
typedef struct {
  unsigned long first;
  int shift;
  int isUsed;
} KeyDigit;
