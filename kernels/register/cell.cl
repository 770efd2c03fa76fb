// Trilinear interpolation of a dense float volume, with the gradient of the interpolant. Past the
// outermost voxels the edge repeats. NaN in any corner gives NaN.

#include "kernels/register/register.h"

DEFINE_LOAD(loadFloats, float)
DEFINE_STORE(storeFloats, float)

INLINE V(float) rowTimes(const float row[4], Point at) {
  return fma(
      SPLAT(float, row[0]), at.x,
      fma(SPLAT(float, row[1]), at.y, fma(SPLAT(float, row[2]), at.z, SPLAT(float, row[3]))));
}

INLINE Point mapped(const Affine* map, Point at) {
  const Point result = {rowTimes(map->rows[0], at), rowTimes(map->rows[1], at),
                        rowTimes(map->rows[2], at)};
  return result;
}

// Whether a position is within `margin` voxels of the box of the voxels' centres.
INLINE V(int) isWithin(Point at, Volume volume, float margin) {
  return (at.x >= -margin) & (at.x <= volume.size[0] - 1 + margin) & (at.y >= -margin) &
         (at.y <= volume.size[1] - 1 + margin) & (at.z >= -margin) &
         (at.z <= volume.size[2] - 1 + margin);
}

typedef struct __attribute__((packed)) {
  ulong bits;
} UnalignedLong;

// Reads two neighbours for each lane. A CPU takes them with one load.
INLINE void gatherPairs(global const float* from, V(int) offsets, V(float) * low, V(float) * high) {
#if CPU
  int offset[LANES];
  ulong pairs[LANES];
  STORE(offsets, offset);
  UNROLLED FOR_EACH_LANE(lane) {
    pairs[lane] = ((SCATTERED global const UnalignedLong*)(from + offset[lane]))->bits;
  }
  const V(ulong) both = LOAD(pairs);
  *low = AS(float, CONVERT(uint, both));
  *high = AS(float, CONVERT(uint, both >> 32));
#else
  *low = from[offsets];
  *high = from[offsets + 1];
#endif
}

typedef struct {
  V(float) value;
  Point slope;  // 0 along an axis on which the position is outside
} Interpolated;

// Rows must have at least two voxels.
INLINE Interpolated interpolate(global const float* in, Volume volume, Point at) {
  volume.firstPlane = 0;
  volume.stride[0] = 1;
  const Between x = locate(at.x, 0, volume), y = locate(at.y, 1, volume),
                z = locate(at.z, 2, volume);
  V(float) rows[4], rises[4];
  UNROLLED for (int row = 0; row < 4; ++row) {
    V(float) low, high;
    gatherPairs(in + (row % 2 * y.toUpper + row / 2 * z.toUpper), x.lower + y.lower + z.lower, &low,
                &high);
    rises[row] = high - low;
    rows[row] = fma(x.t, rises[row], low);
  }
#define MIXED(a, b, t) fma(t, (b) - (a), a)
  const V(float) near = MIXED(rows[0], rows[1], y.t), far = MIXED(rows[2], rows[3], y.t);
  const V(float) alongX =
      MIXED(MIXED(rises[0], rises[1], y.t), MIXED(rises[2], rises[3], y.t), z.t);
  const V(float) alongY = MIXED(rows[1] - rows[0], rows[3] - rows[2], z.t);
#define IF_INSIDE(position, axis, slope) \
  ((position >= 0) & (position <= (float)(volume.size[axis] - 1)) ? slope : SPLAT(float, 0))
  const Interpolated result = {
      MIXED(near, far, z.t),
      {IF_INSIDE(at.x, 0, alongX), IF_INSIDE(at.y, 1, alongY), IF_INSIDE(at.z, 2, far - near)}};
  return result;
}
