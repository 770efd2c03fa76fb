#pragma once

// What casts to an integer type met.
typedef struct {
  int wrapped, metNan;
} CastFlags;
