// `mip`: reduces the samples of each ray to their maximum, minimum, mean or sum. A CPU casts 4 x 4
// packets of rays; a GPU casts single rays through a copy of the volume in 4³ bricks. The best
// value near each 4³ cell (see cells.cl) bounds a stretch of a ray, and stretches that cannot win
// are skipped. Positions come from the step's number, never from repeated addition.

// A ray's running result. `detail` is the rounding error of a sum, or the depth of a maximum.
typedef struct {
  V(float) value, detail, count;
} RayTotals;

// Slabs come in order of z, so a sum runs that way too, whether there is one slab or many.
INLINE Ray runningUpZ(Ray ray) {
  const V(float) way = ray.step.z < 0 ? SPLAT(float, -1) : SPLAT(float, 1);
  const V(float) firstK = ray.firstK, lastK = ray.lastK;
  ray.step.x *= way;
  ray.step.y *= way;
  ray.step.z *= way;
  ray.firstK = way < 0 ? -lastK : firstK;
  ray.lastK = way < 0 ? -firstK : lastK;
  return ray;
}

INLINE V(float) depthAt(const Rays* rays, V(float) k) {
  return fma(k, SPLAT(float, rays->depthStep), SPLAT(float, rays->depthAtZero));
}

// Of equal samples the nearest wins, in whatever order they come.
INLINE V(int) beats(V(float) value, V(float) depth, const RayTotals* running) {
  return (value > running->value) | ((value == running->value) & (depth < running->detail));
}

// True if a sample from k on could beat the running maximum, given that none exceeds `bound`.
INLINE V(int) mayWin(V(float) bound, V(float) k, const Rays* rays, const RayTotals* running) {
  return rays->findsDepth ? beats(bound, depthAt(rays, k), running) : bound > running->value;
}

INLINE void takeSample(global const IN* in, Volume volume, const Rays* rays, const Ray* ray,
                       V(float) k, RayTotals* running) {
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
  if (rays->findsDepth) {
    counts &= beats(value, depthAt(rays, k), running);
    running->value = counts ? value : running->value;
    running->detail = counts ? depthAt(rays, k) : running->detail;
    return;
  }
  if (!SUMS(rays->measure)) {
    running->value = counts & (value > running->value) ? value : running->value;
    return;
  }
  const V(float) term = value - running->detail, sum = running->value + term;
  running->detail = counts ? (sum - running->value) - term : running->detail;
  running->value = counts ? sum : running->value;
  running->count = counts ? running->count + 1 : running->count;
}

// Unless it skips, it takes every sample, in order.
INLINE void march(global const IN* in, Volume volume, global const float* bounds, const Rays* rays,
                  const Ray* ray, RayTotals* running) {
  // The most promising stretch goes first, since a good value lets more of the others be skipped.
  V(float) k = ray->firstK;
  V(float) topBound = -INFINITY;
  for (V(float) other = k; rays->skips && IS_ANY_SET(other <= ray->lastK); other += rays->stretch) {
    const V(float) bound = boundOf(bounds, volume, rays, ray, other);
    k = bound > topBound ? other : k;
    topBound = GREATER(bound, topBound);
  }
  V(float) next = ray->firstK + (rays->skips ? 0 : rays->stretch);
  for (; !rays->skips || IS_ANY_SET(mayWin(topBound, ray->firstK, rays, running));
       next += rays->stretch) {
    if (IS_ANY_SET(rays->skips ? mayWin(boundOf(bounds, volume, rays, ray, k), k, rays, running)
                               : k <= ray->lastK)) {
      ROLLED for (int i = 0; i < rays->stretch; ++i)
          takeSample(in, volume, rays, ray, k + i, running);
    }
    if (!IS_ANY_SET(next <= ray->lastK)) break;
    k = next;
  }
}

// Adds one slab to each pixel's running totals, which start at `totalsAt`. Buffers that the
// measure does not need are null.
kernel void mip(global const IN* in, Volume volume, global const float* bounds, Rays rays,
                global float* values, global float* details, global float* counts, int totalsAt,
                int isFirst) {
#if TRILINEAR_MAX
  rays.sampler = TENT;
  rays.measure = MAX;
  rays.skips = true;
  rays.findsDepth = false;
#endif
  const bool sums = SUMS(rays.measure), hasDetail = sums || rays.findsDepth;
  FOR_EACH_PACKET(number) {
    Packet packet;
    if (!findPacket(&rays, number, totalsAt, &packet)) continue;
    Ray ray = rayThrough(&rays, LOAD(packet.u), LOAD(packet.v));
    if (sums) ray = runningUpZ(ray);
    const V(float) fresh = sums ? 0 : -INFINITY;
    RayTotals running = {fresh, fresh, fresh};
    if (!isFirst) running.value = loadTotals(values, &packet);
    if (!isFirst && hasDetail) running.detail = loadTotals(details, &packet);
    if (!isFirst && sums) running.count = loadTotals(counts, &packet);
    march(in + (CPU ? volume.start : 0), volume, bounds, &rays, &ray, &running);
    storeTotals(running.value, values, &packet);
    if (hasDetail) storeTotals(running.detail, details, &packet);
    if (sums) storeTotals(running.count, counts, &packet);
  }
}

// Lowers `least` to the least finite sum of a ray that met anything.
kernel void lowerToSums(global const float* values, global const float* counts, int totalsAt,
                        int pixels, global int* least) {
  float lowest = INFINITY;
  FOR_EACH_SHARED(first, pixels) {
    for (int pixel = first; pixel < min(first + LANES, pixels); ++pixel) {
      const float total = values[totalsAt + pixel];
      if (counts[totalsAt + pixel] > 0 && IS_FINITE(total)) {
        lowest = LESSER(total, lowest);
      }
    }
  }
  atomic_min(least, orderedBits(as_int(lowest + 0)));
}
