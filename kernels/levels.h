#pragma once

// `count` equal parts of [low, high]. The host sets DIVIDES when that is too wide or too narrow for
// the reciprocal of its width to serve.
typedef struct {
  double low, high, count, reciprocal;
} Levels;
