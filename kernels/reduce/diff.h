#pragma once

// One work item's share of a comparison.
typedef struct {
  double largestGap;
  int at;
  int differing;
} GroupDifference;
