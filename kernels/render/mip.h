#pragma once

// The rays of one image. Sample k of the ray through (u, v), in pixels from the image's centre, is
// at origin(u, v) + k * step(u, v) in the volume's index space. Only samples in the box count.
typedef struct {
  float origin[3][3];  // for each axis: at the centre, for each u, for each v
  float step[3][3];
  float boxLow[3], boxHigh[3];
  float firstK, lastK;
  int width, height;
  int stretch;  // rays skip in stretches of this many samples, which one cell's bound covers
  int measure, sampler, skips, findsDepth;
  float depthAtZero, depthStep;  // from 0 for the nearest sample of any frame to 1 for the farthest
} Rays;

enum { NEAREST, TENT, CUBIC, CONTOUR };

// A CPU's work item takes a square of packets, which are squares of rays.
enum { CPU_PACKET = 4, CPU_PACKETS_A_SIDE = 8 };
