#pragma once

// A mask has one bit for each voxel, lowest bit first. Each row starts a new word, and is padded
// with zeros.
enum { WORD_BITS = 64 };

// A sample is in the mask if it is over `above` or at most `atMost`; with `inverts`, if neither.
typedef struct {
  double above, atMost;
  int inverts;
} MaskTest;
