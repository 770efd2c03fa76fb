// The value of a volume between its samples. Positions are in samples, and past the outermost ones
// the edge repeats.

#include "kernels/render/mip.h"

typedef struct {
  V(float) x, y, z;
} Point;

DEFINE_GATHER(gatherSamples, IN, IN, READ_ONE)

INLINE V(float) fetch(global const IN* in, V(int) offsets) {
  return CONVERT(float, gatherSamples(in, offsets));
}

// NaN becomes `low`.
INLINE V(float) clamped(V(float) position, float low, float high) {
  const V(float) above = GREATER(position, SPLAT(float, low));
  return LESSER(above, SPLAT(float, high));
}

// The part of a sample's offset that comes from its index on one axis of the slab.
INLINE V(int) along(V(int) index, int axis, Volume volume) {
#if CPU
  return index * volume.stride[axis];
#else
  const int inBrick[3] = {1, CELL, CELL * CELL};
  const int bricks[3] = {1, volume.cells[0], volume.cells[0] * volume.cells[1]};
  return (uint)index / CELL * (BRICK * bricks[axis]) + (uint)index % CELL * inBrick[axis];
#endif
}

// Where an axis's position lies in the slab. Planes that the slab lacks are never wanted, but idle
// lanes ask for them.
INLINE V(int) offsetOf(V(int) position, int axis, Volume volume) {
  const int first = axis == 2 ? volume.firstPlane : 0;
  const int count = axis == 2 ? volume.planes : volume.size[axis];
  const V(int) above = GREATER(position - first, SPLAT(int, 0));
  return along(LESSER(above, SPLAT(int, count - 1)), axis, volume);
}

INLINE V(float) nearestAt(global const IN* in, Volume volume, Point at) {
  return fetch(in, offsetOf(CONVERT(int, floor(at.x + 0.5f)), 0, volume) +
                       offsetOf(CONVERT(int, floor(at.y + 0.5f)), 1, volume) +
                       offsetOf(CONVERT(int, floor(at.z + 0.5f)), 2, volume));
}

// A CPU moves one pointer instead of all its lanes. A GPU adds 32 bits instead of 64.
#if CPU
#define MOVED(in, offsets, by) (in) + (by), offsets
#else
#define MOVED(in, offsets, by) in, (offsets) + (by)
#endif

// The two of an axis's `count` samples that a position lies between. The last sample is never the
// lower one, so on a CPU the step to the upper one is the same in every lane.
typedef struct {
  V(int) lower;
  V(float) t;
  int toUpper;
} Between;

INLINE Between locate(V(float) position, int axis, Volume volume) {
  const int first = axis == 2 ? volume.firstPlane : 0;
  const int count = axis == 2 ? volume.planes : volume.size[axis];
  const V(float) inside = clamped(position, first, first + count - 1);
  const V(int) lower = LESSER(CONVERT(int, inside), SPLAT(int, first + max(count - 2, 0)));
  const V(int) offset = along(lower - first, axis, volume);
#if CPU
  const int toUpper = count > 1 ? volume.stride[axis] : 0;
#else
  const int toUpper = along(lower - first + (count > 1), axis, volume) - offset;
#endif
  const Between between = {offset, inside - CONVERT(float, lower), toUpper};
  return between;
}

// Whether tentAt can take neighbours in x with one load.
#define CAN_PAIR(volume) (CPU && !IN_FLOATING && volume.stride[0] == 1 && volume.size[0] > 1)

INLINE V(float) tentAt(global const IN* in, Volume volume, Point at, bool isPaired) {
  if (isPaired) volume.stride[0] = 1;
  const Between x = locate(at.x, 0, volume), y = locate(at.y, 1, volume);
  const Between z = locate(at.z, 2, volume);
  const V(int) offsets = x.lower + y.lower + z.lower;
  V(float) rows[4];
#define TO_ROW(row) ((row) % 2 * y.toUpper + (row) / 2 * z.toUpper)
  if (isPaired) {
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
  } else {
    UNROLLED for (int row = 0; row < 4; ++row) {
      rows[row] = blendInRow(fetch(MOVED(in, offsets, TO_ROW(row))),
                             fetch(MOVED(in, offsets, TO_ROW(row) + x.toUpper)), x.t, IN_FLOATING);
    }
  }
  return blend(blend(rows[0], rows[1], y.t, IN_FLOATING), blend(rows[2], rows[3], y.t, IN_FLOATING),
               z.t, IN_FLOATING);
}

// Catmull-Rom weights and offsets of the four samples round a position.
void cubicTaps(V(float) position, int axis, Volume volume, V(float) weight[4], V(int) offset[4]) {
  const V(float) whole = floor(position), t = position - whole;
  weight[0] = ((-0.5f * t + 1) * t - 0.5f) * t;
  weight[1] = (1.5f * t - 2.5f) * t * t + 1;
  weight[2] = ((-1.5f * t + 2) * t + 0.5f) * t;
  weight[3] = (0.5f * t - 0.5f) * t * t;
  for (int tap = 0; tap < 4; ++tap)
    offset[tap] = offsetOf(CONVERT(int, whole) + tap - 1, axis, volume);
}

INLINE V(float) cubicAt(global const IN* in, Volume volume, Point at) {
  V(float) weight[3][4];
  V(int) offset[3][4];
  cubicTaps(at.x, 0, volume, weight[0], offset[0]);
  cubicTaps(at.y, 1, volume, weight[1], offset[1]);
  cubicTaps(at.z, 2, volume, weight[2], offset[2]);
  V(float) sum = 0;
  ROLLED_ON_CPU for (int z = 0; z < 4; ++z) {
    V(float) plane = 0;
    ROLLED_ON_CPU for (int y = 0; y < 4; ++y) {
      V(float) row = 0;
      ROLLED_ON_CPU for (int x = 0; x < 4; ++x) {
        row = fma(weight[0][x], fetch(in, offset[0][x] + offset[1][y] + offset[2][z]), row);
      }
      plane = fma(weight[1][y], row, plane);
    }
    sum = fma(weight[2][z], plane, sum);
  }
  return sum;
}

INLINE V(float) sampleAt(global const IN* in, Volume volume, Point at, int sampler) {
  if (sampler == TENT && CAN_PAIR(volume)) return tentAt(in, volume, at, true);
  if (sampler == TENT) return tentAt(in, volume, at, false);
  return sampler == NEAREST ? nearestAt(in, volume, at) : cubicAt(in, volume, at);
}
