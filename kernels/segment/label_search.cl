// `morph` and `dist` on a label map, one axis at a time. Each sample searches outward along its
// line, for the nearest label or for a different one, until nothing farther could be nearer.
// `squares` holds the squared distances over the axes so far, and is null for the first axis.

// A vector of the result, and the lines that it lies on.
typedef struct {
  int to, count;
  int start, position;
} SearchOrigin;

INLINE bool isAlongRows(LabelLines search) { return search.stride == 1; }
INLINE int widthOf(LabelLines search) {
  return isAlongRows(search) ? search.outputSize : search.stride;
}

INLINE int rowsOf(LabelLines search) {
  return isAlongRows(search) ? search.lines : search.lines * search.outputSize;
}

INLINE SearchOrigin originAt(int row, int x, LabelLines search) {
  const bool isAlong = isAlongRows(search);
  const int line = isAlong ? row : row / search.outputSize;
  const SearchOrigin origin = {row * widthOf(search) + x, widthOf(search) - x,
                               line * search.length * search.stride + (isAlong ? 0 : x),
                               search.first + (isAlong ? x : row % search.outputSize)};
  return origin;
}

INLINE bool isInLine(SearchOrigin origin, int offset, LabelLines search) {
  const int position = origin.position + offset;
  return position < search.length && position > (isAlongRows(search) ? -LANES : -1);
}

typedef struct {
  V(long) labels;
  V(WORK) squares;
} Neighbours;

// Lanes past an end see the last sample again, which is harmless, since it then seems farther.
INLINE Neighbours neighboursAt(SearchOrigin origin, int offset, LabelLines search,
                               global const void* labels, global const WORK* squares) {
  const int position = origin.position + offset, inside = max(position, 0);
  const int at = origin.start + inside * search.stride;
  const int count = isAlongRows(search) ? search.length - inside : origin.count;
  Neighbours found = {loadLabels(labels, search.type, at, count), SPLAT(WORK, INFINITY)};
  if (squares) found.squares = loadWork(squares, WORK_BITS == 32 ? FLOATS : DOUBLES, at, count);
  if (position >= 0) return found;
  long labelLanes[LANES];
  WORK squareLanes[LANES];
  STORE(found.labels, labelLanes);
  STORE(found.squares, squareLanes);
  ROLLED for (int lane = LANES - 1; lane > 0; --lane) {
    labelLanes[lane] = labelLanes[max(lane + position, 0)];
    squareLanes[lane] = squareLanes[max(lane + position, 0)];
  }
  found.labels = LOAD(labelLanes);
  found.squares = LOAD(squareLanes);
  return found;
}

// A comparison of labels, in lanes that can choose between squares.
#if WORK_BITS == 32
#define AMONG_SQUARES(holds) CONVERT(int, holds)
#else
#define AMONG_SQUARES(holds) (holds)
#endif

// The distance from each voxel to any other label, with the arithmetic of `envelope` to the last
// bit.
kernel void seekOtherLabel(global const void* labels, global const WORK* squares, LabelLines search,
                           Envelope job, global void* out) {
  const int columns = VECTORS_IN(widthOf(search));
  const WORK weight = job.weight;
  FOR_EACH_IN_ROWS(at, row, column, columns, rowsOf(search) * columns) {
    const SearchOrigin origin = originAt(row, column * LANES, search);
    const Neighbours own = neighboursAt(origin, 0, search, labels, squares);
    const V(long) isBackground = search.skipsNegatives ? own.labels <= 0 : own.labels == 0;
    V(WORK) least = AMONG_SQUARES(isBackground) ? SPLAT(WORK, 0) : own.squares;
    for (int step = 1; step <= search.reach; ++step) {
      const WORK squaredStep = (WORK)step * (WORK)step;
      if (!IS_ANY_SET(weight * squaredStep < least)) break;
      ROLLED for (int offset = -step; offset <= step; offset += 2 * step) {
        if (!isInLine(origin, offset, search)) continue;
        const Neighbours seen = neighboursAt(origin, offset, search, labels, squares);
        const V(WORK) square =
            AMONG_SQUARES(seen.labels != own.labels) ? SPLAT(WORK, 0) : seen.squares;
        const V(WORK) height = fma(SPLAT(WORK, weight), SPLAT(WORK, squaredStep), square);
        least = LESSER(height, least);
      }
    }
    storeHeights(least, job, out, origin.to, origin.count);
  }
}

#if WORK_BITS == 64
// Finds the nearest label for each voxel of `region`, and the lowest of equally near ones. Weights
// are integers, so ties are exact, and do not depend on the order of the axes.
kernel void seekNearestLabel(global const void* labels, global const double* squares,
                             LabelLines search, Envelope job, global void* out,
                             global const uchar* region) {
  const int columns = VECTORS_IN(widthOf(search));
  FOR_EACH_IN_ROWS(at, row, column, columns, rowsOf(search) * columns) {
    const SearchOrigin origin = originAt(row, column * LANES, search);
    const V(long) isWanted = CONVERT(long, LOAD_AS(uchar, region, origin.to, origin.count)) != 0;
    V(double) least = INFINITY;
    V(long) nearest = 0;
    for (int step = 0; step <= search.reach; ++step) {
      const double rise = job.weight * step * step;
      if (!IS_ANY_SET(isWanted & (rise <= least))) break;
      ROLLED for (int offset = -step; offset <= step; offset += max(2 * step, 1)) {
        if (!isInLine(origin, offset, search)) continue;
        const Neighbours seen = neighboursAt(origin, offset, search, labels, squares);
        const V(double) height = (squares ? seen.squares : SPLAT(double, 0)) + rise;
        const V(long) wins = isWanted & (seen.labels != 0) &
                             ((height < least) | ((height == least) & (seen.labels < nearest)));
        least = wins ? height : least;
        nearest = wins ? seen.labels : nearest;
      }
    }
    if (job.gives == GIVES_LABELS) {
      storeLabels(nearest, out, search.type, origin.to, origin.count);
    } else {
      storeOut(least, (global double*)out + origin.to, origin.count);
    }
  }
}
#endif
