#pragma once

// A tile has `count` channels, from number `first`. Each has `step` samples at a time.
typedef struct {
  int first, step, count;
} Channels;
