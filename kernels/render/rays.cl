// Ray set-up for mip.cl and composite.cl, with one ray for each pixel. A CPU's lanes are a square
// packet of rays, which read the same cache lines; a GPU's work item has one ray.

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

// Returns the ray through a pixel. If it misses the box, its lastK is less than its firstK.
INLINE Ray rayThrough(const Rays* rays, V(float) u, V(float) v) {
  Ray ray = {
      {across(rays->origin[0], u, v), across(rays->origin[1], u, v), across(rays->origin[2], u, v)},
      {across(rays->step[0], u, v), across(rays->step[1], u, v), across(rays->step[2], u, v)},
      rays->firstK,
      rays->lastK};
  clip(&ray, ray.origin.x, ray.step.x, rays->boxLow[0], rays->boxHigh[0]);
  clip(&ray, ray.origin.y, ray.step.y, rays->boxLow[1], rays->boxHigh[1]);
  clip(&ray, ray.origin.z, ray.step.z, rays->boxLow[2], rays->boxHigh[2]);
  const V(int) meets = ray.firstK <= ray.lastK;
  ray.firstK = meets ? ray.firstK : SPLAT(float, 1);
  ray.lastK = meets ? ray.lastK : SPLAT(float, 0);
  return ray;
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

// Where the rays of a packet are in the picture. Those past its edge repeat the last.
typedef struct {
  int pixel[LANES];
  float u[LANES], v[LANES];
} Packet;

#define FOR_EACH_PACKET(number) \
  for (int number = 0; number < PACKETS_A_SIDE * PACKETS_A_SIDE; ++number)

// Returns whether any of this work item's packet is in the picture.
INLINE bool findPacket(const Rays* rays, int number, int totalsAt, Packet* packet) {
  const int left = (get_global_id(0) * PACKETS_A_SIDE + number % PACKETS_A_SIDE) * PACKET;
  const int top = (get_global_id(1) * PACKETS_A_SIDE + number / PACKETS_A_SIDE) * PACKET;
  if (left >= rays->width || top >= rays->height) return false;
  const V(int) x = LESSER(left + laneNumbers() % PACKET, SPLAT(int, rays->width - 1));
  const V(int) y = LESSER(top + laneNumbers() / PACKET, SPLAT(int, rays->height - 1));
  STORE(totalsAt + y * rays->width + x, packet->pixel);
  STORE(CONVERT(float, x) - 0.5f * (rays->width - 1), packet->u);
  STORE(CONVERT(float, y) - 0.5f * (rays->height - 1), packet->v);
  return true;
}

INLINE V(float) loadTotals(global const float* totals, const Packet* packet) {
  float lanes[LANES];
  ROLLED_ON_CPU FOR_EACH_LANE(lane) lanes[lane] = totals[packet->pixel[lane]];
  return LOAD(lanes);
}

INLINE void storeTotals(V(float) running, global float* totals, const Packet* packet) {
  float lanes[LANES];
  STORE(running, lanes);
  ROLLED_ON_CPU FOR_EACH_LANE(lane) totals[packet->pixel[lane]] = lanes[lane];
}
