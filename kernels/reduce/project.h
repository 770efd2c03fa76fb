#pragma once

// Along the fastest axis, every device keeps STRANDS partial totals, so that sums agree.
enum { STRANDS = 16, ROWS_IN_GROUP = 16, CPU_ROWS_IN_GROUP = 64 };

// How a program combines samples: for MAX and MIN; MEAN and SUM; L1, LINF and PRODUCT; and the
// rest.
#define PICKING 0
#define SUMMING 1
#define FOLDING 2
#define SQUARING 3

typedef struct {
  int type;  // of the input
  int measure;
} ProjectArgs;
