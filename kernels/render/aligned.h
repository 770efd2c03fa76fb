#pragma once

// A stop is a position on one axis of a slab at which rays sample: the fraction `t` of the way from
// voxel `lower` to the next. Along a GPU's rays it holds two positions; otherwise both `t` are
// equal.
typedef struct {
  int lower;
  float t[2];
  int unused;
} Stop;

// Rays that run along one axis of a volume, in a picture whose sides run along the other two. The
// samples are then all the combinations of a stop on each axis.
typedef struct {
  int type;
  float sign;
  int start;  // of the volume, in the slab
  int stride[3];
  int toNextPlane;  // of those that the stops go through
  int along;        // the axis of the rays
  int firstStop[3], stops[3];
  int firstPixel, pixelStep[3];  // in the running totals
} AlignedRays;

// A CPU's work item takes this many stops at a time: along x, and along each other axis.
enum { STOPS_IN_ROW = 256, STOPS_ACROSS = 32 };

// The shape of a GPU's work group.
enum { GROUP_WIDTH = 32, GROUP_HEIGHT = 8 };
