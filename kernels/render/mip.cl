// Casts one ray for each pixel. A CPU's lanes are a square packet of rays, which read the same
// cache lines; a GPU's work item has one ray.

// What the samples so far come to. A sum is compensated, and counts its terms.
typedef struct {
  V(float) value, error, count;
} Tally;

#define PACKET (CPU ? CPU_PACKET : 1)
#define PACKETS_A_SIDE (CPU ? CPU_PACKETS_A_SIDE : 1)

typedef struct {
  Point origin, step;
  V(float) firstK, lastK;
} Ray;

INLINE V(float) across(const float terms[3], V(float) u, V(float) v) {
  return fma(u, SPLAT(float, terms[1]), fma(v, SPLAT(float, terms[2]), SPLAT(float, terms[0])));
}

INLINE Point pointAt(const Ray* ray, V(float) k) {
  const Point point = {fma(k, ray->step.x, ray->origin.x), fma(k, ray->step.y, ray->origin.y),
                       fma(k, ray->step.z, ray->origin.z)};
  return point;
}

// Narrows the ray to a little more than what lies between two faces of the box.
INLINE void clip(Ray* ray, V(float) origin, V(float) step, float low, float high) {
  const V(float) slack = 0.01f + 1e-6f * (fabs(origin) + high);
  const V(float) safeStep = fabs(step) < 1e-20f ? SPLAT(float, 1e-20f) : step;
  const V(float) a = (low - slack - origin) / safeStep, b = (high + slack - origin) / safeStep;
  const V(float) enter = floor(LESSER(a, b)), leave = ceil(GREATER(a, b));
  ray->firstK = GREATER(enter, ray->firstK);
  ray->lastK = LESSER(leave, ray->lastK);
}

INLINE Ray rayThrough(const Rays* rays, V(float) u, V(float) v) {
  Ray ray = {
      {across(rays->origin[0], u, v), across(rays->origin[1], u, v), across(rays->origin[2], u, v)},
      {across(rays->step[0], u, v), across(rays->step[1], u, v), across(rays->step[2], u, v)},
      rays->firstK,
      rays->lastK};
  clip(&ray, ray.origin.x, ray.step.x, rays->boxLow[0], rays->boxHigh[0]);
  clip(&ray, ray.origin.y, ray.step.y, rays->boxLow[1], rays->boxHigh[1]);
  clip(&ray, ray.origin.z, ray.step.z, rays->boxLow[2], rays->boxHigh[2]);
  const V(float) firstK = ray.firstK <= ray.lastK ? ray.firstK : SPLAT(float, 1);
  const V(float) lastK = ray.firstK <= ray.lastK ? ray.lastK : SPLAT(float, 0);
  // Slabs come in order of z, so a sum runs that way too, whether there is one slab or many.
  const V(float) way =
      SUMS(rays->measure) ? (ray.step.z < 0 ? SPLAT(float, -1) : SPLAT(float, 1)) : SPLAT(float, 1);
  ray.step.x *= way;
  ray.step.y *= way;
  ray.step.z *= way;
  ray.firstK = way < 0 ? -lastK : firstK;
  ray.lastK = way < 0 ? -firstK : lastK;
  return ray;
}

INLINE void takeSample(global const IN* in, Volume volume, const Rays* rays, const Ray* ray,
                       V(float) k, Tally* tally) {
  const Point at = pointAt(ray, k);
  // One number costs a CPU less than seven masks do, and a GPU more.
  V(float) margin = ray->lastK - k;
  V(int) isInside = k <= ray->lastK;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const V(float) position = axis == 0 ? at.x : (axis == 1 ? at.y : at.z);
    margin = LESSER(margin, LESSER(position - rays->boxLow[axis], rays->boxHigh[axis] - position));
    isInside &= (position >= rays->boxLow[axis]) & (position <= rays->boxHigh[axis]);
  }
  const V(float) value = SIGN_OF(rays->measure) * sampleAt(in, volume, at, rays->sampler);
  V(int) counts = CPU ? margin >= 0 : isInside;
  if (IN_FLOATING) counts &= IS_FINITE(value);
  if (!SUMS(rays->measure)) {
    tally->value = counts & (value > tally->value) ? value : tally->value;
    return;
  }
  const V(float) term = value - tally->error, sum = tally->value + term;
  tally->error = counts ? (sum - tally->value) - term : tally->error;
  tally->value = counts ? sum : tally->value;
  tally->count = counts ? tally->count + 1 : tally->count;
}

// No sample of the stretch that starts at k is better than this.
INLINE V(float) boundOf(global const float* bounds, Volume volume, const Rays* rays, const Ray* ray,
                        V(float) k) {
  const Point middle = pointAt(ray, k + 0.5f * (rays->stretch - 1));
  const V(int) x = CONVERT(int, clamped(middle.x, 0, volume.size[0] - 1)) >> CELL_BITS;
  const V(int) y = CONVERT(int, clamped(middle.y, 0, volume.size[1] - 1)) >> CELL_BITS;
  const V(int) z =
      CONVERT(int, clamped(middle.z - volume.firstPlane, 0, volume.planes - 1)) >> CELL_BITS;
  const V(float) bound = gatherFloats(bounds, (z * volume.cells[1] + y) * volume.cells[0] + x);
  return k <= ray->lastK ? bound : SPLAT(float, -INFINITY);
}

// Unless it skips, it takes every sample, in order.
INLINE void march(global const IN* in, Volume volume, global const float* bounds, const Rays* rays,
                  const Ray* ray, Tally* tally) {
  // The most promising stretch goes first, since a good value lets more of the others be skipped.
  V(float) k = ray->firstK;
  V(float) topBound = -INFINITY;
  for (V(float) other = k; rays->skips && IS_ANY_SET(other <= ray->lastK); other += rays->stretch) {
    const V(float) bound = boundOf(bounds, volume, rays, ray, other);
    k = bound > topBound ? other : k;
    topBound = GREATER(bound, topBound);
  }
  V(float) next = ray->firstK + (rays->skips ? 0 : rays->stretch);
  for (; !rays->skips || IS_ANY_SET(topBound > tally->value); next += rays->stretch) {
    if (IS_ANY_SET(rays->skips ? boundOf(bounds, volume, rays, ray, k) > tally->value
                               : k <= ray->lastK)) {
      ROLLED for (int i = 0; i < rays->stretch; ++i)
          takeSample(in, volume, rays, ray, k + i, tally);
    }
    if (!IS_ANY_SET(next <= ray->lastK)) break;
    k = next;
  }
}

// Takes one slab into the tallies, which start at `talliesAt`. Only sums have errors and counts.
kernel void mip(global const IN* in, Volume volume, global const float* bounds, Rays rays,
                global float* values, global float* errors, global float* counts, int talliesAt,
                int isFirst) {
#if GREATEST_TENTS
  rays.sampler = TENT;
  rays.measure = MAX;
  rays.skips = true;
#endif
  const int fields = SUMS(rays.measure) ? 3 : 1;
  global float* const tallies[3] = {values, errors, counts};
  for (int packet = 0; packet < PACKETS_A_SIDE * PACKETS_A_SIDE; ++packet) {
    const int left = (get_global_id(0) * PACKETS_A_SIDE + packet % PACKETS_A_SIDE) * PACKET;
    const int top = (get_global_id(1) * PACKETS_A_SIDE + packet / PACKETS_A_SIDE) * PACKET;
    if (left >= rays.width || top >= rays.height) continue;

    int pixel[LANES];
    float u[LANES], v[LANES], saved[3][LANES];
    ROLLED_ON_CPU FOR_EACH_LANE(lane) {
      const int x = min(left + lane % PACKET, rays.width - 1);
      const int y = min(top + lane / PACKET, rays.height - 1);
      pixel[lane] = talliesAt + y * rays.width + x;
      u[lane] = x - 0.5f * (rays.width - 1);
      v[lane] = y - 0.5f * (rays.height - 1);
      UNROLLED for (int field = 0; field < 3; ++field) {
        const float fresh = SUMS(rays.measure) ? 0 : -INFINITY;
        saved[field][lane] = isFirst || field >= fields ? fresh : tallies[field][pixel[lane]];
      }
    }
    const Ray ray = rayThrough(&rays, LOAD(u), LOAD(v));
    Tally tally = {LOAD(saved[0]), LOAD(saved[1]), LOAD(saved[2])};
    march(in + (CPU ? volume.start : 0), volume, bounds, &rays, &ray, &tally);
    STORE(tally.value, saved[0]);
    STORE(tally.error, saved[1]);
    STORE(tally.count, saved[2]);
    UNROLLED for (int field = 0; field < 3; ++field) {
      if (field >= fields) continue;
      ROLLED_ON_CPU FOR_EACH_LANE(lane) tallies[field][pixel[lane]] = saved[field][lane];
    }
  }
}

// Lowers `least` to the least finite sum of a ray that met anything.
kernel void lowerToSums(global const float* values, global const float* counts, int talliesAt,
                        int pixels, global int* least) {
  float lowest = INFINITY;
  FOR_EACH_SHARED(first, pixels) {
    for (int pixel = first; pixel < min(first + LANES, pixels); ++pixel) {
      const float total = values[talliesAt + pixel];
      if (counts[talliesAt + pixel] > 0 && IS_FINITE(total)) {
        lowest = LESSER(total, lowest);
      }
    }
  }
  atomic_min(least, orderedBits(as_int(lowest + 0)));
}
