#pragma once

// `count` equal bins over [low, high], for histograms and quantizing. `reciprocal` is 1 / (high -
// low), or 0 if that is too large or too small to use.
typedef struct {
  double low, high, count, reciprocal;
} Levels;
