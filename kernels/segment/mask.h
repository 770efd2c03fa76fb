#pragma once

// A mask has a bit for each sample, the first one lowest. Each row starts a word, and ends in
// zeros.
enum { WORD_BITS = 64 };

// A sample is in the mask if it is over `above` or at most `atMost`; with `inverts`, if neither.
typedef struct {
  double above, atMost;
  int inverts;
} MaskTest;
