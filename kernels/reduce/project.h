#pragma once

// Along the fastest axis, every device keeps STRANDS partial totals, so that sums agree.
enum { STRANDS = 16, ROWS_IN_GROUP = 16, CPU_ROWS_IN_GROUP = 64 };

typedef struct {
  int type;  // of the input
  int measure;
} Projecting;
