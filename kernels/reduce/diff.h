#pragma once

// What one work item found in a comparison: the largest difference, its index, and a count.
typedef struct {
  double largestGap;
  int at;
  int differing;
} GroupDifference;
