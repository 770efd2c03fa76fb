#pragma once

// What a cast does with a value that the type cannot hold. REFUSES_HUGE reports a magnitude of 2^53
// or more, where a double no longer holds every integer.
enum { WRAPS, CLAMPS, NEVER_OVERFLOWS, REFUSES, REFUSES_HUGE };

// A flag added to one of those: round to the nearest integer, instead of truncating toward zero.
enum { ROUNDS = 8 };

// A kernel sets these to 1 when a cast meets a value out of range, or NaN.
typedef struct {
  int overflowed, metNan;
} CastFlags;
