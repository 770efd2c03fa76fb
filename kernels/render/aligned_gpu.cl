// Neighbouring work items take neighbouring stops along x, so that they read the same rows. Each
// has a ray of its own, unless the rays run along x too.

#define IN_ROW(T, dy, dz, t)                                                   \
  blendInRow(corner[dy * rays.stride[1] + dz * rays.stride[2]],                \
             corner[dy * rays.stride[1] + dz * rays.stride[2] + 1], t, IS_FLOATING(T))
#define BLEND(T, a, b, t) blend(a, b, t, IS_FLOATING(T))
#define IN_PLANE(T, dz, tx) BLEND(T, IN_ROW(T, 0, dz, tx), IN_ROW(T, 1, dz, tx), t[1])

// `sample` may use `corner`, which is `layers` past the stop, and its place `along` the ray.
#define WALK(T, axis, first, step, layers, prepare, sample)                               \
  _Pragma("unroll 4") for (int k = first; k < rays.stops[axis]; k += step) {              \
    const Stop stop = ray[k].stop;                                                        \
    global const T* corner = (global const T*)in + (at + (stop.lower + layers) * rays.stride[axis]); \
    prepare;                                                                              \
    UNROLLED for (int which = 0; which < 2; ++which) {                                    \
      const float along = stop.t[which], value = rays.sign * sample;                      \
      best = fmax(IS_FLOATING(T) ? IF_FINITE(value) : value, best);                       \
    }                                                                                     \
  }

// Along y and z, the upper layer of one stop is the lower layer of the next.
#define SHIFT(i, value) (lower[i] = upper[i], upper[i] = value)
#define BETWEEN(T, i) BLEND(T, lower[i], upper[i], along)
#define CAST(T)                                                                                     \
  if (rays.along == 0) {                                                                            \
    WALK(T, 0, get_local_id(0), GROUP_WIDTH, 0, , BLEND(T, IN_PLANE(T, 0, along), IN_PLANE(T, 1, along), t[2])) \
  } else if (rays.along == 1) {                                                                     \
    WALK(T, 1, 0, 1, 1, (SHIFT(0, IN_ROW(T, 0, 0, t[0])), SHIFT(1, IN_ROW(T, 0, 1, t[0]))), BLEND(T, BETWEEN(T, 0), BETWEEN(T, 1), t[2])) \
  } else {                                                                                          \
    WALK(T, 2, 0, 1, 1, SHIFT(0, IN_PLANE(T, 0, t[0])), BETWEEN(T, 0))                              \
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
  float best = -INFINITY, lower[2], upper[2] = {0, 0};
  if (isInside) WITH_SCAN_TYPE(rays.type, CAST)

  found[get_local_id(1)][get_local_id(0)] = best;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!isInside || (rays.along == 0 && get_local_id(0) != 0)) return;
  for (int i = 1; i < (rays.along == 0 ? GROUP_WIDTH : 0); ++i) best = fmax(found[get_local_id(1)][i], best);
  values[pixel] = fmax(best, values[pixel]);
}
