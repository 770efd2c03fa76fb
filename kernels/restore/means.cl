// Non-local means. Each voxel becomes a mean of the voxels near it, weighted by how alike their
// patches are: 3x3x3, or 5x5 within a plane. A work item takes a small block of vectors, whose
// patches share their squared differences and the sums of those.
//
// Two padded arrays come first. `guide` is what patches compare: the edges are repeated, and a
// missing sample is the mean of its own patch. `terms` is what is averaged, and NaN where missing.

// Sums of the squares of such values stay finite.
#define GREATEST_GUIDE 1e15

INLINE V(double)
    loadRepeatingEdges(global const void* in, const MeansArgs* args, int x, int y, int z) {
  const int* const size = args->in.size;
  const int row =
      args->in.start + (clamp(z, 0, size[2] - 1) * size[1] + clamp(y, 0, size[1] - 1)) * size[0];
  if (x >= 0 && x + LANES <= size[0]) return loadWork(in, args->from, row + x, LANES);
  double lanes[LANES];
#define READ_CLAMPED(T) \
  FOR_EACH_LANE(lane) lanes[lane] = ((global const T*)in)[row + clamp(x + lane, 0, size[0] - 1)]
  WITH_TYPE(args->from, READ_CLAMPED)
  return LOAD(lanes);
}

INLINE V(float) asGuide(V(double) value, const MeansArgs* args) {
  const V(double) scaled = (value - args->centre) * args->scale;
  const V(double) bounded =
      LESSER(SPLAT(double, GREATEST_GUIDE), GREATER(SPLAT(double, -GREATEST_GUIDE), scaled));
  return CONVERT(float, IS_FINITE(value) ? bounded : SPLAT(double, QUIET_NAN));
}

COLD V(float) meanOfPatch(global const void* in, const MeansArgs* args, int x, int y, int z) {
  const int radius = args->isPlanar ? 2 : 1, depth = !args->isPlanar;
  V(float) sum = 0, count = 0;
  ROLLED for (int k = -depth; k <= depth; ++k) {
    ROLLED for (int j = -radius; j <= radius; ++j) {
      ROLLED for (int i = -radius; i <= radius; ++i) {
        const V(float) value = asGuide(loadRepeatingEdges(in, args, x + i, y + j, z + k), args);
        sum += value == value ? value : SPLAT(float, 0);
        count += value == value ? SPLAT(float, 1) : SPLAT(float, 0);
      }
    }
  }
  return sum / GREATER(count, SPLAT(float, 1));
}

// The padded rows are whole vectors.
kernel void padForMeans(global const void* in, global float* guide, global float* terms,
                        MeansArgs args) {
  const int row = get_global_id(1), plane = get_global_id(2);
  if (row >= args.padded.size[1]) return;
  const int y = row - args.margin[1] + args.inside[1], z = plane - args.margin[2] + args.inside[2];
  const bool hasRow = y >= 0 && y < args.in.size[1] && z >= 0 && z < args.in.size[2];
  const int first = (plane * args.padded.size[1] + row) * args.padded.size[0];
  FOR_EACH_VECTOR(column, args.padded.size[0]) {
    const int x = column - args.margin[0] + args.inside[0];
    V(float) value = asGuide(loadRepeatingEdges(in, &args, x, y, z), &args);
    const V(int) columns = x + laneNumbers();
    const V(float) term = args.ricianBias >= 0 ? value * value : value;
    STORE((columns >= 0) & (columns < (hasRow ? args.in.size[0] : 0)) ? term : QUIET_NAN,
          terms + first + column);
    if (IS_ANY_SET(value != value))
      value = value == value ? value : meanOfPatch(in, &args, x, y, z);
    STORE(value, guide + first + column);
  }
}

// A CPU finds the next column in the next lane, so the last lanes of its vectors have no result.
#if CPU
#define NEXT_LANES(vector) (vector).s123456789abcdef0
#define USED_LANES(block) (LANES - 2 * (block).radius)
#else
#define NEXT_LANES(vector) (vector)
#define USED_LANES(block) 1
#endif

// The shape of a work item's block and of its patches. All are constants.
typedef struct {
  int radius, depth;  // of a patch, within planes and across them
  int rows, planes;
} MeansBlock;

// For each cell of the block, sums over one column of its patch: the squared differences from the
// patch at `there` if it `compares`, and else the samples themselves.
INLINE void sumColumn(V(float) sums[MEANS_CELLS], global const float* here,
                      global const float* there, bool compares, MeansBlock block, int pitch,
                      int area) {
  V(float) ofPlanes[2][MEANS_CELLS + 4];
  FOR_EACH_BELOW(y, block.rows + 2 * block.radius, MEANS_CELLS + 4) {
    V(float) terms[4];
    FOR_EACH_BELOW(z, block.planes + 2 * block.depth, 4) {
      const int place = (z - block.depth) * area + (y - block.radius) * pitch;
      terms[z] = compares ? LOAD(here + place) - LOAD(there + place) : LOAD(here + place);
    }
#define FACTOR(z) (compares ? terms[z] : SPLAT(float, 1))
    FOR_EACH_BELOW(z, block.planes, 2) {
      ofPlanes[z][y] = terms[z] * FACTOR(z);
      FOR_EACH_BELOW(k, 2 * block.depth, 2) {
        ofPlanes[z][y] = fma(terms[z + k + 1], FACTOR(z + k + 1), ofPlanes[z][y]);
      }
    }
  }
  FOR_EACH_BELOW(z, block.planes, 2) FOR_EACH_BELOW(y, block.rows, MEANS_CELLS) {
    V(float) sum = ofPlanes[z][y];
    FOR_EACH_BELOW(j, 2 * block.radius, 4) sum += ofPlanes[z][y + j + 1];
    sums[z * block.rows + y] = sum;
  }
}

// The same over the whole patch.
INLINE void sumPatches(V(float) sums[MEANS_CELLS], global const float* here,
                       global const float* there, bool compares, MeansBlock block, int pitch,
                       int area) {
  V(float) column[MEANS_CELLS];
  FOR_EACH_BELOW(i, 2 * block.radius + 1, 5) {
    const int x = i - block.radius;
    if (!CPU || i == 0) sumColumn(column, here + x, there + x, compares, block, pitch, area);
    UNROLLED for (int cell = 0; cell < MEANS_CELLS; ++cell) {
      sums[cell] = i == 0 ? column[cell] : sums[cell] + column[cell];
      column[cell] = NEXT_LANES(column[cell]);
    }
  }
}

// Interpolates the table of factors at voxels of the output.
COLD V(float) gainAt(global const float* gains, const MeansArgs* args, int x, int y, int z) {
  if (args->cells[0] * args->cells[1] * args->cells[2] == 1) return gains[0];
#define PLACE_AMONG_CELLS(index, axis, type)                                    \
  LESSER(GREATER(((index) + 0.5f) * args->cellsPerVoxel[axis] - 0.5f, (type)0), \
         (type)(args->cells[axis] - 1))
  const V(float) column =
      PLACE_AMONG_CELLS(CONVERT(float, x + args->corner[0] + laneNumbers()), 0, V(float));
  const float row = PLACE_AMONG_CELLS(y + args->corner[1], 1, float);
  const float plane = PLACE_AMONG_CELLS(z + args->corner[2], 2, float);
  const int j = (int)row, k = (int)plane, width = args->cells[0], area = width * args->cells[1];
  const int down = j + 1 < args->cells[1] ? width : 0, back = k + 1 < args->cells[2] ? area : 0;
  V(float) gain = 1;
  ROLLED for (int i = 0; i < width; ++i) {
    global const float* const at = gains + k * area + j * width + i;
    const float near = at[0] + (at[down] - at[0]) * (row - j);
    const float far = at[back] + (at[back + down] - at[back]) * (row - j);
    gain += GREATER(1 - fabs(column - (float)i), SPLAT(float, 0)) *
            (near + (far - near) * (plane - k) - 1);
  }
  return gain;
}

// Returns the factor that turns a distance between patches into t.
COLD V(float) sharpnessAt(V(float) mean, V(float) gain, const MeansArgs* args) {
  V(float) variance = args->variances[0];
  ROLLED for (int i = 1; i < args->levelCount; ++i) {
    const float low = args->means[i - 1], high = args->means[i];
    const float slope = (args->variances[i] - args->variances[i - 1]) / (high - low);
    const V(float) between = fma(LESSER(mean, SPLAT(float, high)) - low, SPLAT(float, slope),
                                 SPLAT(float, args->variances[i - 1]));
    variance = mean > low ? between : variance;
  }
  return 1 / GREATER(variance * gain * args->width, SPLAT(float, 1e-12f));
}

// `change` is the weighted mean of the terms, less the voxel's own.
COLD void storeMean(V(float) change, V(float) gain, global const void* in, global void* out,
                    const MeansArgs* args, int x, int y, int z, int lanes) {
  if (y >= args->out.size[1] || z >= args->out.size[2]) return;
  const int count = min(lanes, args->out.size[0] - x);
  const int row = (z + args->inside[2]) * args->in.size[1] + y + args->inside[1];
  const V(double) own =
      loadWork(in, args->from, args->in.start + row * args->in.size[0] + x + args->inside[0],
               args->in.size[0] - args->inside[0] - x);
  const V(double) step = CONVERT(double, change) * (1 / args->scale);
  V(double) mean = own + step;
  if (args->ricianBias >= 0) {
    const V(double) square =
        own * own + step * (1 / args->scale) - args->ricianBias * CONVERT(double, gain);
    mean = sqrt(GREATER(square, SPLAT(double, 0)));
  }
  storeRounded(IS_FINITE(own) ? mean : own, out, args->to,
               args->out.start + (z * args->out.size[1] + y) * args->out.size[0] + x, count);
}

INLINE void averageBlock(global const void* in, global const float* restrict guide,
                         global const float* restrict terms, global const int* restrict offsets,
                         global const float* gains, global void* out, const MeansArgs* args,
                         MeansBlock block) {
  const int x = get_global_id(0) * USED_LANES(block);
  const int y = get_global_id(1) * block.rows, z = get_global_id(2) * block.planes;
  if (x >= args->out.size[0] || y >= args->out.size[1]) return;
  const int pitch = args->padded.size[0], area = pitch * args->padded.size[1];
  const int corner =
      (z + args->margin[2]) * area + (y + args->margin[1]) * pitch + x + args->margin[0];
#define FOR_EACH_BLOCK_CELL(cell) UNROLLED for (int cell = 0; cell < MEANS_CELLS; ++cell)
#define GAIN_OF(cell) gainAt(gains, args, x, y + cell % block.rows, z + cell / block.rows)
#define PLACE_OF(cell) (corner + cell / block.rows * area + cell % block.rows * pitch)

  V(float) patches[MEANS_CELLS], sharpness[MEANS_CELLS], own[MEANS_CELLS];
  V(float) sums[MEANS_CELLS], weights[MEANS_CELLS], greatest[MEANS_CELLS];
  sumPatches(patches, guide + corner, guide, false, block, pitch, area);
  FOR_EACH_BLOCK_CELL(cell) {
    sharpness[cell] =
        -sharpnessAt(patches[cell] * (block.depth ? 1.0f / 27 : 1.0f / 25), GAIN_OF(cell), args);
    own[cell] = LOAD(terms + PLACE_OF(cell));
    sums[cell] = weights[cell] = 0;
    greatest[cell] = args->leastOwnWeight;
  }

  const V(float) one = 1, zero = 0, top = 1 + args->allowance;
  // Offsets come in opposite pairs. Taking both at once halves the traffic of the sums.
  ROLLED for (int i = 0; i < args->offsetCount / 2; ++i) {
    const int offset = offsets[i];
    V(float) opposite[MEANS_CELLS];
    sumPatches(patches, guide + corner, guide + corner + offset, true, block, pitch, area);
    sumPatches(opposite, guide + corner, guide + corner - offset, true, block, pitch, area);
    FOR_EACH_BLOCK_CELL(cell) UNROLLED for (int side = 0; side < 2; ++side) {
      const V(float) difference =
          LOAD(terms + PLACE_OF(cell) + (side ? -offset : offset)) - own[cell];
      const V(float) slack = fma(side ? opposite[cell] : patches[cell], sharpness[cell], top);
      const V(float) root = LESSER(slack, one), square = root * root;
      const V(int) counts = (slack > 0) & (difference == difference);
      const V(float) weight = counts ? square * square : zero;
      sums[cell] = counts ? fma(weight, difference, sums[cell]) : sums[cell];
      weights[cell] += weight;
      greatest[cell] = GREATER(weight, greatest[cell]);
    }
  }
  V(float) changes[MEANS_CELLS];
  FOR_EACH_BLOCK_CELL(cell) changes[cell] = sums[cell] / (weights[cell] + greatest[cell]);
  ROLLED for (int cell = 0; cell < MEANS_CELLS; ++cell) {
    storeMean(changes[cell], args->ricianBias >= 0 ? GAIN_OF(cell) : one, in, out, args, x,
              y + cell % block.rows, z + cell / block.rows, USED_LANES(block));
  }
}

kernel void meansOfCubes(global const void* in, global const float* guide,
                         global const float* terms, global const int* offsets,
                         global const float* gains, global void* out, MeansArgs args) {
  const MeansBlock block = {1, 1, MEANS_CELLS / 2, 2};
  averageBlock(in, guide, terms, offsets, gains, out, &args, block);
}

kernel void meansOfSquares(global const void* in, global const float* guide,
                           global const float* terms, global const int* offsets,
                           global const float* gains, global void* out, MeansArgs args) {
  const MeansBlock block = {2, 0, MEANS_CELLS, 1};
  averageBlock(in, guide, terms, offsets, gains, out, &args, block);
}
