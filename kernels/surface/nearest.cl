// For each cell, the squared distance to the nearest cell of its region in another label map: a
// depth-first search of that region's tree, nearest box first. Unlike a distance transform of each
// label's box, its time depends on the surfaces alone, however many or scattered the labels are.
//
// A box's distance is computed as a point's is, so rounding never hides the nearest cell, and the
// result does not depend on the tree.

DEFINE_FOLD(leastOf, int, LESSER)
DEFINE_FOLD(greatestOf, int, GREATER)

// Doubles that are not negative sort as their bits do.
DEFINE_FOLD(leastOfBits, long, LESSER)

// The last leaf of a branch repeats its last cell, which does not widen its box.
INLINE ulong16 positionsIn(global const Cell* cells, int count) {
  global const ulong* const words = (global const ulong*)cells;
  if (count >= BRANCHES) return (ulong16)(LOAD(words).even, LOAD(words + BRANCHES).even);
  ulong positions[BRANCHES];
  UNROLLED FOR_EACH_LANE(lane) positions[lane] = cells[min(lane, count - 1)].position;
  return LOAD(positions);
}

// Spare lanes of a branch repeat its first child.
kernel void makeBranches(global const Cell* cells, global const BranchTask* tasks, int count,
                         global Branch* branches, global Leaf* leaves) {
  if (get_global_id(0) >= count) return;
  const BranchTask task = tasks[get_global_id(0)];
  global Branch* const branch = branches + task.branch;
  branch->firstChild = task.firstChild;
  branch->children = task.children;
  branch->holdsLeaves = task.cells > 0;
  for (int i = 0; i < task.children; ++i) {
    const int child = task.firstChild + i;
    ulong16 positions = 0;
    if (task.cells > 0)
      positions = positionsIn(cells + task.firstCell + i * BRANCHES, task.cells - i * BRANCHES);
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
      int16 low = CONVERT(int, positions >> axis * POSITION_BITS) & ((1 << POSITION_BITS) - 1);
      int16 high = low;
      if (task.cells > 0) {
        STORE(low, leaves[child].at[axis]);
      } else {
        low = LOAD(branches[child].low[axis]);
        high = LOAD(branches[child].high[axis]);
      }
      if (i == 0) {
        STORE(SPLAT(int, leastOf(low)), branch->low[axis]);
        STORE(SPLAT(int, greatestOf(high)), branch->high[axis]);
      } else {
        branch->low[axis][i] = leastOf(low);
        branch->high[axis][i] = greatestOf(high);
      }
    }
  }
}

INLINE double16 squaresOf(int16 gaps[3], Spacings spacings) {
  double16 sum = 0;
  UNROLLED for (int axis = 2; axis >= 0; --axis) {
    const double16 gap = CONVERT(double, gaps[axis]) * spacings.along[axis];
    sum += gap * gap;
  }
  return sum;
}

INLINE long nearestIn(global const Leaf* leaf, const int at[3], Spacings spacings) {
  int16 gaps[3];
  UNROLLED for (int axis = 0; axis < 3; ++axis) gaps[axis] = LOAD(leaf->at[axis]) - at[axis];
  return leastOfBits(as_long16(squaresOf(gaps, spacings)));
}

// The distance of each child, with the child's number in place of its lowest bits.
INLINE long16 boundsIn(global const Branch* branch, const int at[3], Spacings spacings) {
  int16 gaps[3];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const int16 outside =
        GREATER(LOAD(branch->low[axis]) - at[axis], at[axis] - LOAD(branch->high[axis]));
    gaps[axis] = GREATER(outside, SPLAT(int, 0));
  }
  const long16 children = CONVERT(long, laneNumbers());
  const long16 bounds = (as_long16(squaresOf(gaps, spacings)) & -(long)BRANCHES) | children;
  return children < (long)branch->children ? bounds : SPLAT(long, LONG_MAX);
}

// Lowers `squares`, the bits of doubles. `roots` has each region's first branch, or NO_TREE.
kernel void findNearestCells(global const Cell* cells, int count, global const int* roots,
                             global const Branch* branches, global const Leaf* leaves,
                             Spacings spacings, global long* squares) {
  const int own = CPU ? CPU_QUERIES : 1, first = get_global_id(0) * own;
  // A cell that is not on both surfaces is at least a voxel away.
  const double finest = min(min(spacings.along[0], spacings.along[1]), spacings.along[2]);
  const long least = as_long(finest * finest);
  int lastRoot = NO_TREE, lastLeaf = 0;
  for (int i = first; i < min(count, first + own); ++i) {
    const int root = roots[cells[i].numberAndCode >> CODE_BITS];
    long best = squares[i];
    if (root == NO_TREE || best <= least) continue;
    int at[3];
    UNROLLED for (int axis = 0; axis < 3; ++axis) {
      at[axis] = cells[i].position >> axis * POSITION_BITS & ((1 << POSITION_BITS) - 1);
    }
    // The leaf that was nearest to the last cell gives a close bound.
    const int known = root == lastRoot ? lastLeaf : -1;
    if (known >= 0) best = min(best, nearestIn(leaves + known, at, spacings));
    squares[i] = best;
    if (best <= least) continue;
    int path[MOST_TREE_LEVELS] = {root};
    long16 bounds[MOST_TREE_LEVELS];
    bounds[0] = boundsIn(branches + root, at, spacings);
    for (int level = 0; level >= 0 && best > least;) {
      const long nearest = leastOfBits(bounds[level]);
      if ((nearest & -(long)BRANCHES) >= best) {
        --level;
        continue;
      }
      bounds[level] = bounds[level] == nearest ? SPLAT(long, LONG_MAX) : bounds[level];
      const int child = branches[path[level]].firstChild + (nearest & (BRANCHES - 1));
      if (!branches[path[level]].holdsLeaves) {
        path[++level] = child;
        bounds[level] = boundsIn(branches + child, at, spacings);
      } else if (child != known) {
        const long square = nearestIn(leaves + child, at, spacings);
        if (square >= best) continue;
        best = square;
        lastRoot = root;
        lastLeaf = child;
      }
    }
    squares[i] = best;
  }
}
