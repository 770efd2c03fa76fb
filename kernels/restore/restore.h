#pragma once

// The sizes of a box of one volume, and where that volume starts in its buffer.
typedef struct {
  int size[3];
  int start;
} VolumeShape;

// A work item of non-local means takes MEANS_CELLS vectors: of one plane, or half each of two.
enum { MEANS_CELLS = 8, MOST_NOISE_LEVELS = 16 };

// The arguments of non-local means. Samples are compared as (value - centre) * scale.
typedef struct {
  double centre, scale;
  double ricianBias;  // twice the noise's variance, or negative if the noise is not Rician
  int from, to;       // the types of the samples
  VolumeShape in, padded, out;
  int margin[3];  // the output's first voxel, in the padded box
  int inside[3];  // and in the input
  int isPlanar;
  int offsetCount;

  // A candidate's weight is (1 - t)^4 for t = distance / (variance * width) - allowance, in 0 to 1.
  float width, allowance;
  float leastOwnWeight;

  // The variance of the noise is linear in a patch's mean between these points.
  int levelCount;
  float means[MOST_NOISE_LEVELS], variances[MOST_NOISE_LEVELS];

  // A table has factors on that variance, for cells that fill the volume.
  int cells[3];
  int corner[3];  // the output's first voxel, in the volume
  float cellsPerVoxel[3];
} MeansArgs;

// The finite differences of the Hessian reach this far.
enum { HESSIAN_REACH = 2 };

// The arguments of one scale of Frangi's filter.
typedef struct {
  VolumeShape in, out;
  int isPlanar;
  int hasMissing;
  int isFirst;      // if 0, the output keeps the greater of its value and this scale's
  float sigmas[3];  // the scale, in voxels
  float sign;       // -1 for bright vessels
  float contrast;   // Frangi's c; 0 to write the Hessian's norm instead of the score
} VesselArgs;
