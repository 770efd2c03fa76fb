// Lists the cells that the surface of each region passes through, in file order, for `mesh` and
// `diff --surface`. The slab's own rows are rows of cells, of which an axis has one more than it
// has voxels. On an axis with no margin, both sides of a cell are the same voxel, which gives the
// outlines of a picture.

enum { CORNERS = 8, ALL_INSIDE = 255 };

INLINE int offsetOfCorner(int corner, NumberSlab grid) {
  int offset = 0;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    offset -= (~corner >> axis & 1) * grid.margins[axis] * grid.strides[axis];
  }
  return offset;
}

INLINE void loadCorners(global const int* at, NumberSlab grid, V(int) corners[CORNERS]) {
  UNROLLED for (int i = 0; i < CORNERS; ++i) corners[i] = LOAD(at + offsetOfCorner(i, grid));
}

INLINE V(int) codeOf(const V(int) corners[CORNERS], V(int) number) {
  V(int) code = 0;
  UNROLLED for (int i = 0; i < CORNERS; ++i) code |= (corners[i] == number) & (1 << i);
  return code;
}

// Infinite where there is no such voxel. `row` is from sampleRow.
INLINE double valueAt(global const void* values, RegionSlab slab, int row, int x) {
  if (row < 0 || x < 0 || x >= slab.width) return INFINITY;
#define RETURN_VALUE(T) return ((global const T*)values)[row + x]
  WITH_TYPE(slab.valueType, RETURN_VALUE)
}

enum { HALF_WAY = WHOLE_EDGE / 2 * (1 + WHOLE_EDGE + WHOLE_EDGE * WHOLE_EDGE) };

// By linear interpolation, but half way beside the array's edge or a value that is not finite. A
// crossing is never at a voxel's centre, so that no two coincide. `rows` has the row of the cell's
// last corner, and those before it along y and z.
INLINE uint crossingsOf(global const void* values, RegionSlab slab, const int rows[3], int x,
                        double iso) {
  const double last = valueAt(values, slab, rows[0], x);
  uint crossings = 0;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const double first = valueAt(values, slab, rows[axis], x - (axis == 0));
    const double share = (iso - first) / (last - first);
    const bool isKnown = IS_FINITE(first) & IS_FINITE(last) & (share >= 0) & (share <= 1);
    const int part = (isKnown ? share : 0.5) * WHOLE_EDGE + 0.5;
    crossings |= clamp(part, 1, WHOLE_EDGE - 1) << axis * CROSSING_BITS;
  }
  return crossings;
}

// `values` is null for labels. `others`, if not null, are the numbers of a second label map.
kernel void listCells(global const void* values, RegionSlab slab, NumberSlab grid,
                      global const int* numbers, global const int* others, double iso,
                      LIST_PARAMETERS(Cell)) {
  if (get_global_id(0) >= rowCount) return;
  const int row = firstRow + get_global_id(0), y = row % grid.rows, z = row / grid.rows;
  const int start = rowStart(grid, y, z);
  bool isBusy = false;
  for (int i = 1; i < CORNERS; i += 2)
    isBusy |= isOccupied(numbers, start + offsetOfCorner(i, grid), grid);
  const int width = isBusy ? grid.width + grid.margins[0] : 0;
  const ulong rowPosition = ((ulong)(grid.firstPlane + z) << POSITION_BITS | (grid.firstRow + y))
                            << POSITION_BITS;
  const int rows[3] = {sampleRow(slab, grid, y, z), sampleRow(slab, grid, y - 1, z),
                       sampleRow(slab, grid, y, z - 1)};
  global Cell* out = records ? records + places[row] : 0;
  V(int) counts = 0;
  ulong marked = records ? marks[row] : 0;
  for (int x = 0; x < width; x += LANES) {
    if (records && (marked & markOf(x)) == 0) continue;
    V(int) corners[CORNERS], isMixed = 0;
    loadCorners(numbers + start + x, grid, corners);
    UNROLLED for (int i = 1; i < CORNERS; ++i) isMixed |= corners[i] != corners[0];
    isMixed &= laneNumbers() < width - x;
    if (!IS_ANY_SET(isMixed)) continue;
    marked |= markOf(x);

    // Each round takes the greatest number that is left in each cell. The sign marks IS_SHARED.
    int found[CORNERS + 1][LANES], rounds = 0;
    for (;; ++rounds) {
      V(int) number = 0;
      UNROLLED for (int i = 0; i < CORNERS; ++i) number = GREATER(corners[i], number);
      const V(int) exists = (number != 0) & isMixed;
      if (!IS_ANY_SET(exists)) break;
      counts -= exists;
      V(int) record = number << CODE_BITS | codeOf(corners, number);
      UNROLLED for (int i = 0; i < CORNERS; ++i) corners[i] &= corners[i] != number;
      if (out && others) {
        V(int) theirs[CORNERS];
        loadCorners(others + start + x, grid, theirs);
        const V(int) code = codeOf(theirs, number);
        record |= (code != 0) & (code != ALL_INSIDE) & INT_MIN;
      }
      STORE(record & exists, found[rounds]);
    }
    if (!out) continue;
    STORE(SPLAT(int, 0), found[rounds]);
    for (uint lanes = sumOfLanes(isMixed & SPLAT(int, 1) << laneNumbers()); lanes != 0;
         lanes &= lanes - 1) {
      const int lane = 31 - clz(lanes & -lanes);
      for (int round = 0; found[round][lane] != 0; ++round) {
        const int record = found[round][lane];
        const uint crossings = values ? crossingsOf(values, slab, rows, x + lane, iso) : HALF_WAY;
        const Cell cell = {rowPosition + x + lane, record & INT_MAX,
                           crossings | (record < 0 ? IS_SHARED : 0)};
        *out++ = cell;
      }
    }
  }
  if (out) return;
  places[row] = sumOfLanes(counts);
  marks[row] = marked;
}
