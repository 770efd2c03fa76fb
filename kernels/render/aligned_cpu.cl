// The CPU version of aligned.cl. Lanes run along x. Each row is interpolated along x once, and each
// plane along y once, for all the samples that lie next to it.

#define VECTORS (STOPS_IN_ROW / LANES)
#define FOR_EACH_IN_ROW(i) ROLLED for (int i = 0; i < row->vectors; ++i)

// The stops along x that a work item has in hand.
typedef struct {
  V(int) lower[VECTORS];
  V(float) t[VECTORS];
  int vectors;
} Row;

// The last stop fills any spare lanes.
INLINE void takeStops(global const Stop* stops, int count, Row* row) {
  row->vectors = (count - 1) / LANES + 1;
  ROLLED for (int i = 0; i < row->vectors * LANES; ++i) {
    ((int*)row->lower)[i] = stops[min(i, count - 1)].lower;
    ((float*)row->t)[i] = stops[min(i, count - 1)].t[0];
  }
}

DEFINE_GATHER(gatherBytePairs, uchar, int, READ_PAIR)
DEFINE_GATHER(gatherShortPairs, ushort, int, READ_PAIR)

OUTLINED void blendRow(global const void* in, const AlignedRays* rays, int at, const Row* row,
                       V(float) * to) {
  const float sign = rays->sign;
#define BLEND_ROW(T)                                                                             \
  FOR_EACH_IN_ROW(i) {                                                                           \
    global const void* from = (global const T*)in + at;                                          \
    PREFETCH((global const T*)from + *(const int*)&row->lower[i] + rays->toNextPlane);           \
    to[i] = sign * (IS_FLOATING(T)                                                               \
                        ? blendInRow(gatherFloats(from, row->lower[i]),                          \
                                     gatherFloats((global const float*)from + 1, row->lower[i]), \
                                     row->t[i], true)                                            \
                        : blendPairs(sizeof(T) == 1 ? gatherBytePairs(from, row->lower[i])       \
                                                    : gatherShortPairs(from, row->lower[i]),     \
                                     row->t[i], 8 * sizeof(T), (T)-1 < 0));                      \
  }
  WITH_SCAN_TYPE(rays->type, BLEND_ROW)
}

// The two rows or planes that a stop lies between. One without weight is never looked at.
#define SIDE_OF(stop, side) ((stop).lower + ((side) ? (stop).t[0] != 0 : (stop).t[0] == 1))

OUTLINED void blendPlane(global const void* in, const AlignedRays* rays, int z, const Row* row,
                         global const Stop* stops, int count, V(float) to[][VECTORS]) {
  V(float) rows[2][VECTORS];
  int held[2] = {-1, -1};
  ROLLED for (int j = 0; j < count; ++j) {
    const Stop stop = stops[j];
    ROLLED for (int side = 0; side < 2; ++side) {
      const int y = SIDE_OF(stop, side);
      if (held[y & 1] == y) continue;
      held[y & 1] = y;
      blendRow(in, rays, rays->start + z * rays->stride[2] + y * rays->stride[1], row, rows[y & 1]);
    }
    const V(float)* a = rows[SIDE_OF(stop, 0) & 1], *b = rows[SIDE_OF(stop, 1) & 1];
    FOR_EACH_IN_ROW(i) to[j][i] = fma(SPLAT(float, stop.t[0]), b[i] - a[i], a[i]);
  }
}

// Raises `best` to the samples between two planes. The dimension of the rays is left out of it.
OUTLINED void takeLayer(const V(float) a[][VECTORS], const V(float) b[][VECTORS], float t,
                        const Row* row, int count, int along, V(float) * best) {
#define SAMPLE(j, i) IF_FINITE(fma(SPLAT(float, t), b[j][i] - a[j][i], a[j][i]))
#define RAISE(target, j, i)              \
  {                                      \
    const V(float) value = SAMPLE(j, i); \
    target = GREATER(value, target);     \
  }
  ROLLED for (int j = 0; j < count; ++j) {
    if (along == 0) {
      V(float) greatest = best[j];
      FOR_EACH_IN_ROW(i) RAISE(greatest, j, i);
      best[j] = greatest;
    } else {
      V(float)* const line = best + (along == 2 ? j * VECTORS : 0);
      FOR_EACH_IN_ROW(i) RAISE(line[i], j, i);
    }
  }
}

kernel void mipAligned(global const void* in, AlignedRays rays, global const Stop* stops,
                       global float* values) {
  const int along = rays.along, most[3] = {STOPS_IN_ROW, STOPS_ACROSS, STOPS_ACROSS};
  // For each stop along z, or for all: vectors along y, along x, or along both.
  V(float) best[STOPS_ACROSS * STOPS_ACROSS], planes[2][STOPS_ACROSS][VECTORS];
  const int layerStep = along == 0 ? STOPS_ACROSS : (along == 1 ? VECTORS : 0);
  ROLLED for (int i = 0; i < STOPS_ACROSS * STOPS_ACROSS; ++i) best[i] = -INFINITY;

  int first[3] = {get_global_id(0) * most[0], get_global_id(1) * most[1],
                  get_global_id(2) * most[2]};
  int count[3], held[2] = {-1, -1};
  Row row;
  for (; first[along] < rays.stops[along]; first[along] += most[along]) {
    global const Stop* mine[3];
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
      count[axis] = min(most[axis], rays.stops[axis] - first[axis]);
      mine[axis] = stops + rays.firstStop[axis] + first[axis];
    }
    takeStops(mine[0], count[0], &row);
    if (along != 2) held[0] = held[1] = -1;
    ROLLED for (int layer = 0; layer < count[2]; ++layer) {
      const Stop stop = mine[2][layer];
      ROLLED for (int side = 0; side < 2; ++side) {
        const int z = SIDE_OF(stop, side);
        if (held[z & 1] == z) continue;
        held[z & 1] = z;
        blendPlane(in, &rays, z, &row, mine[1], count[1], planes[z & 1]);
      }
      takeLayer(planes[SIDE_OF(stop, 0) & 1], planes[SIDE_OF(stop, 1) & 1], stop.t[0], &row,
                count[1], along, best + layer * layerStep);
    }
  }

  count[along] = along == 0 ? LANES : 1;
  values += rays.firstPixel;
  ROLLED for (int z = 0; z < count[2]; ++z) {
    ROLLED for (int y = 0; y < count[1]; ++y) {
      const float* found = (const float*)(best + z * layerStep + y * (along == 0 ? 1 : VECTORS));
      global float* line =
          values + (first[2] + z) * rays.pixelStep[2] + (first[1] + y) * rays.pixelStep[1];
      ROLLED for (int x = 0; x < count[0]; ++x) {
        global float* pixel = line + (first[0] + x) * rays.pixelStep[0];
        *pixel = GREATER(found[x], *pixel);
      }
    }
  }
}
