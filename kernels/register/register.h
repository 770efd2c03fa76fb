#pragma once

// An affine map. Each row gives one coordinate of the result, and ends with its shift.
typedef struct {
  float rows[3][4];
} Affine;

// Maps the probe's points to the target's voxels. A point counts as far as `start` puts it inside
// the target, so that the measure is smooth while `now` changes.
typedef struct {
  Affine now, start;
} Pose;

// The probe's points are `regions` runs of `perRegion`, a multiple of 16. Each run has a joint
// histogram of its own, with `bins` rows for the probe and `bins` columns for the target.
typedef struct {
  int regions, perRegion, bins;
} PointRuns;

// A point adds HISTOGRAM_UNIT to a histogram. Gradients are summed in units of 1 / GRADIENT_UNIT.
enum { HISTOGRAM_UNIT = 1 << 12, GRADIENT_UNIT = 1 << 15 };

// The nodes of a displacement field. Each stands for a block of 2x2x2 voxels, which are its PHASES.
// size[0] is a multiple of 16. `step` is the spacing of the nodes, in the field's own unit.
typedef struct {
  int size[3];
  float step[3];
} Nodes;

enum { PHASES = 8 };

// The sums over a block, from which the local correlation comes.
enum { COUNT, OF_F, OF_M, OF_FF, OF_MM, OF_FM, MOMENTS };

// How one step of a deformable registration changes the field.
typedef struct {
  float gain;       // the share of a Gauss-Newton step that it takes
  float damping;    // added to the curvature, so that noise moves little
  float diffusion;  // the weight of each of a node's six neighbours in smoothing the field
} Stride;

// A tile of a displacement field in the world. Voxel v of its grid has the place p = toPlace(v) in
// the unit of the nodes' field u. Its displacement is linear(v) + ofMove(u(p)) going forward. Going
// back it is linear(v) + ofMove(q - p), where q + u(q) = p.
typedef struct {
  Affine toPlace, linear, ofMove;
  int first[3], size[3];  // of the tile, on the spatial axes
  int components;
} WorldField;
