// Mutual information between a probe, which is sampled at fixed points, and a target under many
// poses at once. Samples lie between 0 and 1, and NaN is missing. A point falls in one row of a
// joint histogram by the probe, and in three columns by the target, with the weights of a quadratic
// B-spline. All sums are of integers, so their order does not matter.
//
// A launch is (work items for a region, regions, poses). On a CPU one work item takes the region.

// `points` holds all the x, then all the y, then all the z.
INLINE Point pointAt(global const float* points, PointRuns regions, int i) {
  const int count = regions.regions * regions.perRegion;
  const Point point = {LOAD(points + i), LOAD(points + count + i), LOAD(points + 2 * count + i)};
  return point;
}

#define FOR_EACH_POINT(i, regions)                                              \
  for (int i = get_global_id(1) * regions.perRegion + get_global_id(0) * LANES, \
           end = (get_global_id(1) + 1) * regions.perRegion;                    \
       i < end; i += get_global_size(0) * LANES)

// Finds where each point's row of the histogram starts, or -1 if it has no sample.
kernel void probeRows(global const float* probe, Volume volume, Affine toProbe,
                      global const float* points, PointRuns regions, global int* rows) {
  FOR_EACH_POINT(i, regions) {
    const V(float) value =
        interpolate(probe, volume, mapped(&toProbe, pointAt(points, regions, i))).value;
    const V(int) bin = CONVERT(int, clamped(value * (float)regions.bins, 0, regions.bins - 1));
    STORE(value == value ? bin * regions.bins : SPLAT(int, -1), rows + i);
  }
}

typedef struct {
  V(float) weight;  // 0 if the point does not count
  V(int) cell;      // the middle one of the three
  V(float) away;    // from that cell's centre, between -0.5 and 0.5
  Point slope;
} Binned;

// Rises from 0 to 1 across the outermost voxels, so that points do not come and go with a jump.
INLINE V(float) depthInside(Point at, Volume volume) {
#define DEPTH(position, axis) LESSER(position, volume.size[axis] - 1 - position)
  const V(float) inPlane = LESSER(DEPTH(at.x, 0), DEPTH(at.y, 1));
  return clamped((volume.size[2] > 1 ? LESSER(inPlane, DEPTH(at.z, 2)) : inPlane) + 0.5f, 0, 1);
}

INLINE Binned binned(global const float* target, Volume volume, const Pose* pose, Point point,
                     V(int) row, int bins) {
  const Interpolated sample = interpolate(target, volume, mapped(&pose->now, point));
  const V(float) column = fma(clamped(sample.value, 0, 1), SPLAT(float, bins - 3), SPLAT(float, 1));
  const V(int) nearest = CONVERT(int, column + 0.5f);
  const V(float) weight = depthInside(mapped(&pose->start, point), volume);
  const Binned result = {(row >= 0) & (sample.value == sample.value) ? weight : SPLAT(float, 0),
                         GREATER(row, SPLAT(int, 0)) + nearest, column - CONVERT(float, nearest),
                         sample.slope};
  return result;
}

INLINE int regionOfPose(PointRuns regions) {
  return get_global_id(2) * regions.regions + get_global_id(1);
}

#if CPU
#define ADD_TO(pointer, value) (*(pointer) += (value))
#else
#define ADD_TO atomic_add
#endif

// Adds to `histograms`, which has one for each region of each pose.
kernel void jointHistograms(global const float* target, Volume volume, global const Pose* poses,
                            global const float* points, global const int* rows, PointRuns regions,
                            global int* histograms) {
  const Pose pose = poses[get_global_id(2)];
  global int* const own = histograms + regionOfPose(regions) * regions.bins * regions.bins;
  FOR_EACH_POINT(i, regions) {
    const Binned in =
        binned(target, volume, &pose, pointAt(points, regions, i), LOAD(rows + i), regions.bins);
    const V(int) unit = CONVERT(int, in.weight*(float)HISTOGRAM_UNIT);
    const V(float) scale = 0.5f * CONVERT(float, unit), below = 0.5f - in.away,
                   above = 0.5f + in.away;
    const V(int) low = CONVERT(int, scale* below* below), high = CONVERT(int, scale* above* above);
    int cells[LANES], weights[3][LANES];
    STORE(in.cell, cells);
    STORE(low, weights[0]);
    STORE(unit - low - high, weights[1]);
    STORE(high, weights[2]);
    if (!CPU && weights[1][0] == 0) continue;
    FOR_EACH_LANE(lane) {
      UNROLLED for (int k = 0; k < 3; ++k) ADD_TO(own + cells[lane] + k - 1, weights[k][lane]);
    }
  }
}

// `rises` has, for each cell of the histograms, how much the log-likelihood rises to the next
// column. Adds the derivative by each entry of the pose to `sums`: 12 for each region of each pose.
kernel void informationGradients(global const float* target, Volume volume,
                                 global const Pose* poses, global const float* points,
                                 global const int* rows, PointRuns regions, global int* sums,
                                 global const float* rises) {
  const Pose pose = poses[get_global_id(2)];
  rises += regionOfPose(regions) * regions.bins * regions.bins;
  V(int) totals[12];
  UNROLLED for (int k = 0; k < 12; ++k) totals[k] = 0;
  FOR_EACH_POINT(i, regions) {
    const Point point = pointAt(points, regions, i);
    const Binned in = binned(target, volume, &pose, point, LOAD(rows + i), regions.bins);
    V(float) before, after;
    gatherPairs(rises, in.cell - 1, &before, &after);
    const V(float) rise = MIXED(before, after, 0.5f + in.away) * in.weight * (float)GRADIENT_UNIT;
    const V(float) slopes[3] = {in.slope.x, in.slope.y, in.slope.z};
    const V(float) levers[4] = {point.x, point.y, point.z, 1};
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
      const V(float) pull = in.weight > 0 ? rise * slopes[axis] : SPLAT(float, 0);
      UNROLLED for (int k = 0; k < 4; ++k) totals[4 * axis + k] += CONVERT(int, pull* levers[k]);
    }
  }
  UNROLLED for (int k = 0; k < 12; ++k) {
    int lanes[LANES], total = 0;
    STORE(totals[k], lanes);
    FOR_EACH_LANE(lane) total += lanes[lane];
    ADD_TO(sums + 12 * regionOfPose(regions) + k, total);
  }
}
