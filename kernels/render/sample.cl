// Nearest, trilinear (TENT) and cubic interpolation in a volume. Positions are in voxels, and past
// the outermost ones the edge repeats.

#include "kernels/render/mip.h"

// 1 if the samples lie in rows, as in a file; 0 if they lie in bricks.
#ifndef IN_ROWS
#define IN_ROWS CPU
#endif

#ifdef IN
typedef global const IN* Samples;

DEFINE_GATHER(gatherSamples, IN, IN, READ_ONE)

INLINE V(WORK) fetch(Samples in, V(int) offsets) {
  return CONVERT(WORK, gatherSamples(in, offsets));
}
#define ARE_FLOATS IN_FLOATING
#else
// The sample type is an argument here, for the types that have no program of their own.
typedef struct {
  global const void* first;
  int type;
} Samples;

// clang-format off
#define DEFINE_GATHER_OF(T) DEFINE_GATHER(T##Gather, T, T, READ_ONE)
DEFINE_GATHER_OF(char) DEFINE_GATHER_OF(int) DEFINE_GATHER_OF(uint) DEFINE_GATHER_OF(long)
DEFINE_GATHER_OF(ulong) IF_DOUBLES(DEFINE_GATHER_OF(double))

COLD V(WORK) fetch(Samples in, V(int) offsets) {
#define FETCH_AS(T) return CONVERT(WORK, T##Gather(in.first, offsets))
  switch (in.type) {
    LARGE_CASES(FETCH_AS)
    IF_DOUBLES(case DOUBLES: FETCH_AS(double);)
    default: FETCH_AS(char);
  }
}
// clang-format on
#define ARE_FLOATS true
#endif

// A CPU moves one pointer instead of all its lanes. A GPU adds 32 bits instead of 64.
#if CPU && defined(IN)
#define MOVED(in, offsets, by) (in) + (by), offsets
#else
#define MOVED(in, offsets, by) in, (offsets) + (by)
#endif

// The part of a sample's offset that comes from its index on one axis of the slab.
INLINE V(int) along(V(int) index, int axis, Volume volume) {
#if IN_ROWS
  return index * volume.stride[axis];
#else
  const int inBrick[3] = {1, CELL, CELL * CELL};
  const int bricks[3] = {1, volume.cells[0], volume.cells[0] * volume.cells[1]};
  return (uint)index / CELL * (BRICK * bricks[axis]) + (uint)index % CELL * inBrick[axis];
#endif
}

// The positions of an axis that the slab holds.
INLINE int firstOn(int axis, Volume volume) { return axis == 2 ? volume.firstPlane : 0; }
INLINE int countOn(int axis, Volume volume) {
  return axis == 2 ? volume.planes : volume.size[axis];
}

// Where an axis's position lies in the slab. Planes that the slab lacks are never wanted, but idle
// lanes ask for them.
INLINE V(int) offsetOf(V(int) position, int axis, Volume volume) {
  const V(int) above = GREATER(position - firstOn(axis, volume), SPLAT(int, 0));
  return along(LESSER(above, SPLAT(int, countOn(axis, volume) - 1)), axis, volume);
}

// The two of an axis's samples that a position lies between. The last sample is never the lower
// one, so in rows the step to the upper one is the same in every lane.
typedef struct {
  V(int) lower;
  V(WORK) t;
  int toUpper;
} Between;

INLINE int lastLowerOn(int axis, Volume volume) {
  return firstOn(axis, volume) + max(countOn(axis, volume) - 2, 0);
}

INLINE Between between(V(int) lower, V(WORK) t, int axis, Volume volume) {
  const int first = firstOn(axis, volume), count = countOn(axis, volume);
  const V(int) offset = along(lower - first, axis, volume);
#if IN_ROWS
  const int toUpper = count > 1 ? volume.stride[axis] : 0;
#else
  const int toUpper = along(lower - first + (count > 1), axis, volume) - offset;
#endif
  const Between found = {offset, t, toUpper};
  return found;
}

// Whether neighbours in x lie side by side, and whether tentOf can then take two with one load.
#define IS_DENSE(volume) (volume.stride[0] == 1 && volume.size[0] > 1)
#define TAKES_PAIRS (CPU && !ARE_FLOATS)

INLINE V(WORK) tentOf(Samples in, Between x, Between y, Between z, bool isPaired) {
  const V(int) offsets = x.lower + y.lower + z.lower;
  V(WORK) rows[4];
#define TO_ROW(row) ((row) % 2 * y.toUpper + (row) / 2 * z.toUpper)
  if (isPaired) {
#ifdef IN
    // Lane by lane, so that no offset has to be kept.
    int offset[LANES], pairs[4][LANES];
    STORE(offsets, offset);
    UNROLLED FOR_EACH_LANE(lane) {
      UNROLLED for (int row = 0; row < 4; ++row) pairs[row][lane] =
          READ_PAIR(in + TO_ROW(row) + offset[lane]);
    }
    UNROLLED for (int row = 0; row < 4; ++row) {
      rows[row] = blendPairs(LOAD(pairs[row]), x.t, min(IN_BITS, 16), IN_SIGNED);
    }
#endif
  } else {
    UNROLLED for (int row = 0; row < 4; ++row) {
      rows[row] = blendInRow(fetch(MOVED(in, offsets, TO_ROW(row))),
                             fetch(MOVED(in, offsets, TO_ROW(row) + x.toUpper)), x.t, ARE_FLOATS);
    }
  }
  return blend(blend(rows[0], rows[1], y.t, ARE_FLOATS), blend(rows[2], rows[3], y.t, ARE_FLOATS),
               z.t, ARE_FLOATS);
}

// Catmull-Rom weights and offsets of the four samples round the position `whole` + t.
void cubicTaps(V(int) whole, V(WORK) t, int axis, Volume volume, V(WORK) weight[4],
               V(int) offset[4]) {
  weight[0] = ((-0.5f * t + 1) * t - 0.5f) * t;
  weight[1] = (1.5f * t - 2.5f) * t * t + 1;
  weight[2] = ((-1.5f * t + 2) * t + 0.5f) * t;
  weight[3] = (0.5f * t - 0.5f) * t * t;
  for (int tap = 0; tap < 4; ++tap) offset[tap] = offsetOf(whole + tap - 1, axis, volume);
}

INLINE V(WORK) cubicOf(Samples in, V(WORK) weight[3][4], V(int) offset[3][4]) {
  V(WORK) sum = 0;
  ROLLED_ON_CPU for (int z = 0; z < 4; ++z) {
    V(WORK) plane = 0;
    ROLLED_ON_CPU for (int y = 0; y < 4; ++y) {
      V(WORK) row = 0;
      ROLLED_ON_CPU for (int x = 0; x < 4; ++x) {
        row = fma(weight[0][x], fetch(in, offset[0][x] + offset[1][y] + offset[2][z]), row);
      }
      plane = fma(weight[1][y], row, plane);
    }
    sum = fma(weight[2][z], plane, sum);
  }
  return sum;
}

// The rest takes positions as floating-point numbers, as rays have them.
typedef struct {
  V(WORK) x, y, z;
} Point;

// NaN becomes `low`.
INLINE V(WORK) clamped(V(WORK) position, float low, float high) {
  const V(WORK) above = GREATER(position, SPLAT(WORK, low));
  return LESSER(above, SPLAT(WORK, high));
}

INLINE V(WORK) nearestAt(Samples in, Volume volume, Point at) {
  return fetch(in, offsetOf(CONVERT(int, floor(at.x + 0.5f)), 0, volume) +
                       offsetOf(CONVERT(int, floor(at.y + 0.5f)), 1, volume) +
                       offsetOf(CONVERT(int, floor(at.z + 0.5f)), 2, volume));
}

INLINE Between locate(V(WORK) position, int axis, Volume volume) {
  const int first = firstOn(axis, volume);
  const V(WORK) inside = clamped(position, first, first + countOn(axis, volume) - 1);
  const V(int) lower = LESSER(CONVERT(int, inside), SPLAT(int, lastLowerOn(axis, volume)));
  return between(lower, inside - CONVERT(WORK, lower), axis, volume);
}

INLINE V(WORK) tentAt(Samples in, Volume volume, Point at, bool isPaired) {
  if (isPaired) volume.stride[0] = 1;
  return tentOf(in, locate(at.x, 0, volume), locate(at.y, 1, volume), locate(at.z, 2, volume),
                isPaired);
}

INLINE V(WORK) cubicAt(Samples in, Volume volume, Point at) {
  V(WORK) weight[3][4];
  V(int) offset[3][4];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const V(WORK) position = axis == 0 ? at.x : (axis == 1 ? at.y : at.z), whole = floor(position);
    cubicTaps(CONVERT(int, whole), position - whole, axis, volume, weight[axis], offset[axis]);
  }
  return cubicOf(in, weight, offset);
}

INLINE V(WORK) sampleAt(Samples in, Volume volume, Point at, int sampler) {
  if (sampler == TENT && TAKES_PAIRS && IS_DENSE(volume)) return tentAt(in, volume, at, true);
  if (sampler == TENT) return tentAt(in, volume, at, false);
  return sampler == NEAREST ? nearestAt(in, volume, at) : cubicAt(in, volume, at);
}
