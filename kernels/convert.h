#pragma once

// What a cast to an integer type does with a value that the type cannot hold.
enum { WRAPS, CLAMPS, NEVER_OVERFLOWS };

// What such casts met.
typedef struct {
  int wrapped, metNan;
} CastFlags;
