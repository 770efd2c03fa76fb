// The GPU version of aligned.cl. Neighbouring work items take neighbouring stops along x, so that
// they read the same rows. Each has its own ray, unless the rays run along x too.

// A work item asks for the corners of this many stops before it uses any.
#define AT_ONCE(axis) (axis == 0 ? 1 : 4)

// Corner i of a stop is i % 2 along x. Its higher bits go along the other axes that it takes.
#define IN_ROW(T, i, t) blendInRow(corners[s][i], corners[s][i + 1], t, IS_FLOATING(T))
#define BLEND(T, a, b, t) blend(a, b, t, IS_FLOATING(T))
#define IN_PLANE(T, i, tx) BLEND(T, IN_ROW(T, i, tx), IN_ROW(T, i + 2, tx), t[1])

// `sample` may use the corners, and its place `along` the ray.
#define WALK(T, axis, prepare, sample)                                                            \
  for (int k = axis == 0 ? get_local_id(0) : 0, step = axis == 0 ? GROUP_WIDTH : 1;               \
       k < rays.stops[axis]; k += AT_ONCE(axis) * step) {                                         \
    Stop taken[AT_ONCE(axis)];                                                                    \
    T corners[AT_ONCE(axis)][8];                                                                  \
    UNROLLED for (int s = 0; s < AT_ONCE(axis); ++s) {                                            \
      taken[s] = ray[min(k + s * step, rays.stops[axis] - 1)].stop;                               \
      global const T* first =                                                                     \
          (global const T*)in + (at + (taken[s].lower + (axis > 0)) * rays.stride[axis]);         \
      UNROLLED for (int i = 0; i < (axis == 0 ? 8 : 4); ++i) {                                    \
        corners[s][i] =                                                                           \
            (first + i / 2 % 2 * rays.stride[axis == 1 ? 2 : 1] + i / 4 * rays.stride[2])[i % 2]; \
      }                                                                                           \
    }                                                                                             \
    UNROLLED for (int s = 0; s < AT_ONCE(axis); ++s) {                                            \
      prepare;                                                                                    \
      UNROLLED for (int which = 0; which < 2; ++which) {                                          \
        const float along = taken[s].t[which], value = rays.sign * sample;                        \
        best = fmax(IS_FLOATING(T) ? IF_FINITE(value) : value, best);                             \
      }                                                                                           \
    }                                                                                             \
  }

// Along y and z, a stop reads only its upper layer, which is then the lower layer of the next.
#define SHIFT(i, value) (lower[i] = upper[i], upper[i] = value)
#define BETWEEN(T, i) BLEND(T, lower[i], upper[i], along)
#define CAST(T)                                                                \
  if (rays.along == 0) {                                                       \
    WALK(T, 0, , BLEND(T, IN_PLANE(T, 0, along), IN_PLANE(T, 4, along), t[2])) \
  } else if (rays.along == 1) {                                                \
    WALK(T, 1, (SHIFT(0, IN_ROW(T, 0, t[0])), SHIFT(1, IN_ROW(T, 2, t[0]))),   \
         BLEND(T, BETWEEN(T, 0), BETWEEN(T, 1), t[2]))                         \
  } else {                                                                     \
    WALK(T, 2, SHIFT(0, IN_PLANE(T, 0, t[0])), BETWEEN(T, 0))                  \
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
  for (int i = 1; i < (rays.along == 0 ? GROUP_WIDTH : 0); ++i)
    best = fmax(found[get_local_id(1)][i], best);
  values[pixel] = fmax(best, values[pixel]);
}
