#pragma once

// What a cast does with a value that the type cannot hold. The last is for a double that must have
// every digit of a whole number.
enum { WRAPS, CLAMPS, NEVER_OVERFLOWS, REFUSES, REFUSES_HUGE };

// Added to one of those, it takes a value to the nearest integer, and not toward zero.
enum { ROUNDS = 8 };

// What such casts met.
typedef struct {
  int overflowed, metNan;
} CastFlags;
