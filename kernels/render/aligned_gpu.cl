// Neighbouring work items take neighbouring stops along x, so that they read the same rows. Each
// has a ray of its own, unless the rays run along x too.

// A GPU adds much faster than it converts. Small integers are the low bits of floats near this.
#define ORIGIN 0x1.8p23f
#define AS_FLOAT(T, sample) (IS_FLOATING(T) ? (float)(sample) : as_float(as_int(ORIGIN) + (int)(sample)) - ORIGIN)
#define CORNER(T, dx, dy, dz) AS_FLOAT(T, corner[dx + dy * rays.stride[1] + dz * rays.stride[2]])
#define IN_ROW(T, dy, dz) blendInRow(CORNER(T, 0, dy, dz), CORNER(T, 1, dy, dz), t[0], IS_FLOATING(T))
#define IN_PLANE(T, dz) blend(IN_ROW(T, 0, dz), IN_ROW(T, 1, dz), t[1], IS_FLOATING(T))

// With the axis as a constant, the two samples of a stop share what they can.
#define CAST_ALONG(T, axis)                                                              \
  _Pragma("unroll 4") for (int k = axis == 0 ? get_local_id(0) : 0; k < rays.stops[axis]; \
                           k += axis == 0 ? GROUP_WIDTH : 1) {                           \
    const Stop stop = ray[k].stop;                                                            \
    global const T* corner = (global const T*)in + (at + stop.lower * rays.stride[axis]); \
    UNROLLED for (int second = 0; second < 2; ++second) {                                \
      t[axis] = stop.t[second];                                                          \
      const float value = rays.sign * blend(IN_PLANE(T, 0), IN_PLANE(T, 1), t[2], IS_FLOATING(T)); \
      best = fmax(IS_FLOATING(T) ? IF_FINITE(value) : value, best);                      \
    }                                                                                    \
  }
#define CAST(T)                 \
  if (rays.along == 0) {        \
    CAST_ALONG(T, 0)            \
  } else if (rays.along == 1) { \
    CAST_ALONG(T, 1)            \
  } else {                      \
    CAST_ALONG(T, 2)            \
  }

typedef struct __attribute__((aligned(16))) {
  Stop stop;
} AlignedStop;

kernel void mipAligned(global const void* restrict in, AlignedRays rays,
                       global const AlignedStop* restrict stops, global float* values) {
  local float found[GROUP_HEIGHT][GROUP_WIDTH];
  const int second = get_global_id(1);
  const int number[3] = {get_global_id(0), second, rays.along == 1 ? second : get_global_id(2)};
  global const AlignedStop* ray;
  bool isInside = true;
  int at = rays.start, pixel = rays.firstPixel;
  float t[3] = {0, 0, 0};
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    if (axis == rays.along) {
      ray = stops + rays.firstStop[axis];
      continue;
    }
    isInside &= number[axis] < rays.stops[axis];
    const Stop stop = stops[rays.firstStop[axis] + (isInside ? number[axis] : 0)].stop;
    at += stop.lower * rays.stride[axis];
    t[axis] = stop.t[0];
    pixel += number[axis] * rays.pixelStep[axis];
  }
  float best = -INFINITY;
  if (isInside) WITH_SCAN_TYPE(rays.type, CAST)

  found[get_local_id(1)][get_local_id(0)] = best;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!isInside || (rays.along == 0 && get_local_id(0) != 0)) return;
  for (int i = 1; i < (rays.along == 0 ? GROUP_WIDTH : 0); ++i) best = fmax(found[get_local_id(1)][i], best);
  values[pixel] = fmax(best, values[pixel]);
}
