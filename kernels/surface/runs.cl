// Lists the runs of a slab, for `stats --shape`, each with its share of the region's area and
// whether it holds the greatest value or a corner of the convex hull.

// A voxel that lies midway between two others of its region is no corner of the hull.
INLINE V(int) mayBeCorner(global const int* at, V(int) own, NumberSlab grid) {
  V(int) isBetween = 0;
  UNROLLED for (int i = DIRECTIONS + 1; i < 27; ++i) {
    const int step = i % 3 - 1 + (i / 3 % 3 - 1) * grid.strides[1] + (i / 9 - 1) * grid.strides[2];
    isBetween |= (LOAD(at + step) == own) & (LOAD(at - step) == own);
  }
  return ~isBetween;
}

// The lanes of a vector at which a run ends.
INLINE V(int) endsOfRuns(global const int* at, V(int) own, int x) {
  const V(int) isCut = ((laneNumbers() + x + 1) & (LONGEST_RUN - 1)) == 0;
  return (own != 0) & ((LOAD(at + 1) != own) | isCut);
}

DEFINE_FOLD(sumOfLanes, int, PLUS)

// `greatest` has the greatest key of each region, by number.
kernel void listRuns(SLAB_PARAMETERS, NumberSlab grid, global const int* numbers,
                     Directions directions, global const ulong* greatest, LIST_PARAMETERS(Run)) {
  if (get_global_id(0) >= rowCount) return;
  const int row = firstRow + get_global_id(0), y = row % grid.rows, z = row / grid.rows;
  const int start = rowStart(grid, y, z);
  const int width = isOccupied(numbers, start, grid) ? grid.width : 0;
  if (!records) {
    V(int) counts = 0;
    ulong marked = 0;
    for (int x = 0; x < width; x += LANES) {
      const V(int) own = LOAD(numbers + start + x);
      counts -= endsOfRuns(numbers + start + x, own, x);
      marked |= IS_ANY_SET(own != 0) ? markOf(x) : 0;
    }
    marks[row] = marked;
    places[row] = sumOfLanes(counts);
    return;
  }
  global Run* out = records + places[row];
  const int from = sampleRow(slab, grid, y, z);
  Run run = {.y = grid.firstRow + y, .z = grid.firstPlane + z, .peak = NO_PEAK};
  for (int x = 0; x < width; x += LANES) {
    if ((marks[row] & markOf(x)) == 0) continue;
    global const int* const at = numbers + start + x;
    const V(int) own = LOAD(at);
    V(ulong) exits = 0;
    UNROLLED for (int i = 0; i < DIRECTIONS; ++i) {
      exits += CONVERT(ulong, LOAD(at + directions.steps[i]) != own) & 1UL << directions.shifts[i];
    }
    V(int) corners = (LOAD(at - 1) != own) | (LOAD(at + 1) != own);
    if (IS_ANY_SET(corners)) corners &= mayBeCorner(at, own, grid);
    V(long) isFinite = -1;
    ulong exitsOf[LANES], keyOf[LANES];
    int isCorner[LANES], isEnd[LANES];
    STORE(exits, exitsOf);
    STORE(loadKeys(values, slab.valueType, from + x, grid.width - x, &isFinite), keyOf);
    STORE(corners, isCorner);
    STORE(endsOfRuns(at, own, x), isEnd);
    ROLLED FOR_EACH_LANE(lane) {
      const int number = at[lane];
      if (number == 0) continue;
      if (run.length == 0) run.corners = isCorner[lane] & STARTS_AT_CORNER;
      if (keyOf[lane] == greatest[number] && run.peak == NO_PEAK) run.peak = run.length;
      run.exits += exitsOf[lane];
      ++run.length;
      if (!isEnd[lane]) continue;
      run.number = number;
      run.x = x + lane + 1 - run.length;
      run.corners |= isCorner[lane] & ENDS_AT_CORNER;
      *out++ = run;
      run.exits = run.length = 0;
      run.peak = NO_PEAK;
    }
  }
}
