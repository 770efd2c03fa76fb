#pragma once

// The taps of one axis. Output j reads positions from firstTap(j). When `isUniform`, every output
// has the same weights and `first` one entry; otherwise weight t of output j is at t * made + j.
typedef struct {
  long size;
  long made;
  int taps;
  int isUniform;
} TapLine;

// What one work group makes and reads along an axis.
typedef struct {
  int madeBegin, madeEnd;
  int readBegin, readEnd;  // may lie past the ends of the axis
} GroupSpan;
