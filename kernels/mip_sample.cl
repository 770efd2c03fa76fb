// The value of a volume between its samples. Positions are in samples, and past the outermost ones
// the edge repeats.

#define NEAREST 0
#define TENT 1
#define CUBIC 2

typedef struct {
  V(float) x, y, z;
} Point;

#define DEFINE_GATHER(name, type, result, read)                  \
  V(result) name(global const type* from, V(int) offsets) {      \
    int offset[LANES];                                           \
    result lanes[LANES];                                         \
    STORE(offsets, offset);                                      \
    FOR_EACH_LANE(lane) lanes[lane] = read(from + offset[lane]); \
    return LOAD(lanes);                                          \
  }

#define READ_ONE(pointer) (*(pointer))
DEFINE_GATHER(gatherFloats, float, float, READ_ONE)
DEFINE_GATHER(gatherSamples, IN, IN, READ_ONE)

V(float) fetch(global const IN* in, V(int) offsets) {
  return CONVERT(float, gatherSamples(in, offsets));
}

// NaN becomes `low`.
V(float) clamped(V(float) position, float low, float high) {
  const V(float) above = GREATER(position, SPLAT(float, low));
  return LESSER(above, SPLAT(float, high));
}

// Where an axis's position lies in the slab. Planes that the slab lacks are never wanted, but idle
// lanes ask for them.
V(int) offsetOf(V(int) position, int axis, Volume volume) {
  const int first = axis == 2 ? volume.firstPlane : 0;
  const int count = axis == 2 ? volume.planes : volume.size[axis];
  const V(int) above = GREATER(position - first, SPLAT(int, 0));
  return LESSER(above, SPLAT(int, count - 1)) * volume.stride[axis];
}

// Never past a or b while 0 <= t < 1, which is what makes skipping exact.
V(float) blend(V(float) a, V(float) b, V(float) t) { return fma(t, b - a, a); }

#if SAMPLER == NEAREST

V(float) sampleAt(global const IN* in, Volume volume, Point at) {
  return fetch(in, offsetOf(CONVERT(int, floor(at.x + 0.5f)), 0, volume) +
                       offsetOf(CONVERT(int, floor(at.y + 0.5f)), 1, volume) +
                       offsetOf(CONVERT(int, floor(at.z + 0.5f)), 2, volume));
}

#elif SAMPLER == TENT

#if PAIRED
// Neighbours in x come with one load. Blending such small integers is exact even at t = 1.
#if IN_BITS == 8
#define READ_PAIR(pointer) as_ushort(vload2(0, pointer))
#else
#define READ_PAIR(pointer) as_int(vload2(0, pointer))
#endif
DEFINE_GATHER(gatherPairs, IN, int, READ_PAIR)

V(float) blendInRow(global const IN* in, V(int) offsets, V(int) unused, V(float) t) {
  const V(int) pairs = gatherPairs(in, offsets);
  const int spare = 32 - IN_BITS;
  const V(int) left = pairs << spare, right = pairs << (spare - IN_BITS);
  if (IN_SIGNED) return blend(CONVERT(float, left >> spare), CONVERT(float, right >> spare), t);
  return blend(CONVERT(float, AS(int, AS(uint, left) >> spare)),
               CONVERT(float, AS(int, AS(uint, right) >> spare)), t);
}
#else
V(float) blendInRow(global const IN* in, V(int) offsets, V(int) toNext, V(float) t) {
  return blend(fetch(in, offsets), fetch(in, offsets + toNext), t);
}
#endif

V(float) sampleAt(global const IN* in, Volume volume, Point at) {
  const int lastPlane = volume.firstPlane + volume.planes - 1;
  const V(float) x = clamped(at.x, 0, volume.size[0] - 1);
  const V(float) y = clamped(at.y, 0, volume.size[1] - 1);
  const V(float) z = clamped(at.z, volume.firstPlane, lastPlane);
  const V(int) column = LESSER(CONVERT(int, x), SPLAT(int, volume.size[0] - 1 - PAIRED));
  const V(int) row = CONVERT(int, y), plane = CONVERT(int, z);
  const V(float) tx = x - CONVERT(float, column);
  const V(float) ty = y - CONVERT(float, row), tz = z - CONVERT(float, plane);
  const V(int) dx = column < volume.size[0] - 1 ? SPLAT(int, volume.stride[0]) : SPLAT(int, 0);
  const V(int) dy = row < volume.size[1] - 1 ? SPLAT(int, volume.stride[1]) : SPLAT(int, 0);
  const V(int) dz = plane < lastPlane ? SPLAT(int, volume.stride[2]) : SPLAT(int, 0);
  const V(int) near = column * (PAIRED ? 1 : volume.stride[0]) + row * volume.stride[1] +
                      (plane - volume.firstPlane) * volume.stride[2];
  const V(int) far = near + dz;
  return blend(blend(blendInRow(in, near, dx, tx), blendInRow(in, near + dy, dx, tx), ty),
               blend(blendInRow(in, far, dx, tx), blendInRow(in, far + dy, dx, tx), ty), tz);
}

#else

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

V(float) sampleAt(global const IN* in, Volume volume, Point at) {
  V(float) weight[3][4];
  V(int) offset[3][4];
  cubicTaps(at.x, 0, volume, weight[0], offset[0]);
  cubicTaps(at.y, 1, volume, weight[1], offset[1]);
  cubicTaps(at.z, 2, volume, weight[2], offset[2]);
  V(float) sum = 0;
  for (int z = 0; z < 4; ++z) {
    V(float) plane = 0;
    for (int y = 0; y < 4; ++y) {
      V(float) row = 0;
      for (int x = 0; x < 4; ++x) {
        row = fma(weight[0][x], fetch(in, offset[0][x] + offset[1][y] + offset[2][z]), row);
      }
      plane = fma(weight[1][y], row, plane);
    }
    sum = fma(weight[2][z], plane, sum);
  }
  return sum;
}

#endif
