#pragma once

// `count` equal parts of [low, high]. The reciprocal of its width is 0 where that is too wide or
// too narrow for one to serve.
typedef struct {
  double low, high, count, reciprocal;
} Levels;
