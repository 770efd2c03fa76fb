// The watershed, in two stages of relaxation. Each only ever lowers a voxel's keys to what its
// neighbours offer, so any order of work ends in the same state.
//
// 1. A voxel's level falls to the greater of its height and its lowest neighbour's level. It ends
//    as the lowest pass over which water can come from a seed.
// 2. Its way falls to a linked neighbour's way plus the step, with that neighbour's label. Of equal
//    ways, the least label wins.
//
// A work group takes one brick, and relaxes its dirty vectors until none is left. A vector that
// changes makes dirty those that it may lower, also in the bricks beside, which are never in the
// same launch. So the work follows the flood, and a long winding way costs only its length.

#if CPU
#define MARK(word, bits) (*(word) |= (bits))
#define LOWER(word, value) (*(word) = min(*(word), value))
#define SYNCHRONISE()
#else
#define MARK atomic_or
#define LOWER atomic_min
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// The dirty words of the bricks beside, and then the brick's own. `least` has the top bits of the
// least key that each side was offered, by which the host orders its work.
enum { OWN_WORDS = SIDES * BRICK_COLUMNS };
typedef struct {
  uint words[OWN_WORDS + BRICK_COLUMNS];
  uint least[SIDES];
} Dirty;

typedef struct {
  V(KEY) upper, lower;
} Keys;

// The upper key that a voxel passes on. A way stops growing just short of UNREACHED.
INLINE V(KEY) passedOn(V(KEY) upper, KEY step, bool findsLevels) {
  if (findsLevels) return upper;
  return GREATER(LESSER(upper, SPLAT(KEY, UNREACHED - 1 - step)) + step, upper);
}

// The lanes in which the way and label of `offer` win.
INLINE V(KEY) wins(Keys offer, Keys own) {
  const V(KEY) isTie = AS(KEY, offer.upper == own.upper) & AS(KEY, offer.upper != UNREACHED);
  return AS(KEY, offer.upper < own.upper) | (isTie & AS(KEY, offer.lower < own.lower));
}

// Returns the lanes that have changed.
INLINE V(KEY) accept(Keys* own, Keys offer, V(KEY) links, int side, KEY step, bool findsLevels) {
  offer.upper = findsLevels ? GREATER(offer.upper, own->lower) : passedOn(offer.upper, step, false);
  const V(KEY) takes = AS(KEY, ON_SIDE(links, side)) &
                       (findsLevels ? AS(KEY, offer.upper < own->upper) : wins(offer, *own));
  own->upper = takes != (KEY)0 ? offer.upper : own->upper;
  if (!findsLevels) own->lower = takes != (KEY)0 ? offer.lower : own->lower;
  return takes;
}

DEFINE_FOLD(leastOf, KEY, LESSER)

// Where a column's first vector lies, and that of its neighbour on each side. On sides 2 and 3, it
// is the vector in the next brick that touches the column's end. Where there is no brick, a vector
// is its own neighbour, which changes nothing.
typedef struct {
  global KEY* upper[SIDES + 1];
  global const uchar* links[SIDES + 1];
  int words[SIDES + 1];  // in Dirty
  int lanes[2];          // of the voxel beyond each end
} Column;

INLINE void findColumn(Column* column, global uchar* slots, BrickShape shape,
                       global const BrickTask* task, int number) {
  UNROLLED for (int side = 0; side <= SIDES; ++side) {
    const Place own = {number % shape.vectors, side == 3 ? shape.rows - 1 : 0,
                       number / shape.vectors};
    Place next = own;
    const bool isBeside = side < SIDES && crosses(&next, side, shape);
    const int slot = isBeside ? task->slotsBeside[side] : task->slot;
    const Brick brick = brickIn(slots, slot == NO_SLOT ? task->slot : slot, shape);
    const int offset = offsetOf(slot == NO_SLOT ? own : next, shape);
    column->upper[side] = brick.upper + offset;
    column->links[side] = brick.links + offset;
    column->words[side] = (isBeside ? side : SIDES) * BRICK_COLUMNS + columnOf(next, shape);
    if (side < 2) column->lanes[side] = (side == 0) == (slot == NO_SLOT) ? 0 : LANES - 1;
  }
}

INLINE void relaxVector(const Column* column, int y, BrickShape shape, local Dirty* dirty,
                        bool findsLevels) {
  const int lower = voxelsIn(shape);
  global KEY* const here = column->upper[SIDES] + y * LANES;
  const V(KEY) links = CONVERT(KEY, LOAD(column->links[SIDES] + y * LANES));
  Keys own = {LOAD(here), LOAD(here + lower)};
  V(KEY) changed = 0;

  // For each side, which of the column's entries has the neighbour, and in which row.
  const bool isFirst = y == 0, isLast = y == shape.rows - 1;
  const int entries[SIDES] = {0, 1, isFirst ? 2 : SIDES, isLast ? 3 : SIDES, 4, 5};
  const int rows[SIDES] = {y, y, isFirst ? 0 : y - 1, isLast ? 0 : y + 1, y, y};
  Keys beside[SIDES], ends[2];
  UNROLLED for (int side = 0; side < SIDES; ++side) {
    global const KEY* const there = column->upper[entries[side]] + rows[side] * LANES;
    beside[side].upper = LOAD(there);
    beside[side].lower = LOAD(there + lower);
    if (side < 2) {
      ends[side].upper = there[column->lanes[side]];
      ends[side].lower = there[column->lanes[side] + lower];
    } else {
      changed |= accept(&own, beside[side], links, side, shape.steps[side / 2], findsLevels);
    }
  }
  for (V(KEY) spreads = UNREACHED; IS_ANY_SET(spreads); changed |= spreads) {
    spreads = 0;
    UNROLLED for (int side = 0; side < 2; ++side) {
      const Keys offer = {shiftedIn(own.upper, ends[side].upper.s0, side),
                          shiftedIn(own.lower, ends[side].lower.s0, side)};
      spreads |= accept(&own, offer, links, side, shape.steps[0], findsLevels);
    }
  }
  if (!IS_ANY_SET(changed)) return;
  STORE(own.upper, here);
  if (!findsLevels) STORE(own.lower, here + lower);

  UNROLLED for (int side = 0; side < SIDES; ++side) {
    // Along x, only the lane at the end has a neighbour in another vector.
    Keys offer = own;
    if (side < 2) {
      offer.upper = shiftedIn(UNREACHED, side ? own.upper.sf : own.upper.s0, side ^ 1);
      offer.lower = side ? own.lower.sf : own.lower.s0;
    }
    const V(KEY) theirs = CONVERT(KEY, LOAD(column->links[entries[side]] + rows[side] * LANES));
    const V(KEY) gains =
        accept(&beside[side], offer, theirs, side ^ 1, shape.steps[side / 2], findsLevels);
    const uint wakes = IS_ANY_SET(gains);
    if (!CPU && !wakes) continue;
    const int word = column->words[entries[side]];
    MARK(&dirty->words[word], wakes << (side == 2 && isFirst ? shape.rows - 1 : rows[side]));
    if (word >= OWN_WORDS) continue;
    const uint least = leastOf(beside[side].upper | ~gains) >> (findsLevels ? KEY_BITS - 32 : 0);
    LOWER(&dirty->least[side], wakes ? min(least, NOT_WOKEN - 1) : NOT_WOKEN);
  }
}

#if CPU
// Sweeps forth and back, and takes at once what becomes dirty ahead.
INLINE void relaxDirty(global uchar* slots, BrickShape shape, global const BrickTask* task,
                       local Dirty* dirty, local uint* taken, bool findsLevels) {
  const int columns = shape.vectors * shape.planes;
  for (int sweep = 0, isBusy = true; isBusy; ++sweep) {
    isBusy = false;
    const bool isBack = sweep % 2;
    for (int i = 0; i < columns; ++i) {
      const int column = isBack ? columns - 1 - i : i;
      local uint* const word = &dirty->words[OWN_WORDS + column];
      if (*word == 0) continue;
      Column own;
      findColumn(&own, slots, shape, task, column);
      for (uint ahead = UINT_MAX; (*word & ahead) != 0;) {
        const uint bits = *word & ahead;
        const int y = 31 - clz(isBack ? bits : bits & -bits);
        *word ^= 1U << y;
        ahead = isBack ? (1U << y) - 1 : ~1U << y;
        relaxVector(&own, y, shape, dirty, findsLevels);
        isBusy = true;
      }
    }
  }
}
#else
// Takes the vectors of one colour of a chessboard at a time, so that no two are neighbours.
INLINE void relaxDirty(global uchar* slots, BrickShape shape, global const BrickTask* task,
                       local Dirty* dirty, local uint* taken, bool findsLevels) {
  const int columns = shape.vectors * shape.planes;
  local uint* const lastBusy = taken + BRICK_COLUMNS;
  if (get_local_id(0) == 0) *lastBusy = 0;
  SYNCHRONISE();
  for (uint turn = 1;; ++turn) {
    for (int column = get_local_id(0); column < columns; column += get_local_size(0)) {
      const int colour = (column % shape.vectors + column / shape.vectors + turn) % 2;
      taken[column] = dirty->words[OWN_WORDS + column] & 0x55555555U << colour;
      dirty->words[OWN_WORDS + column] ^= taken[column];
      if (taken[column] != 0) atomic_max(lastBusy, turn);
    }
    SYNCHRONISE();
    const bool isDone = *lastBusy + 2 <= turn;
    for (int i = get_local_id(0); i < columns * (BRICK_ROWS / 2); i += get_local_size(0)) {
      const int column = i / (BRICK_ROWS / 2), pair = i % (BRICK_ROWS / 2) * 2;
      const uint bits = taken[column] >> pair & 3;
      if (bits == 0) continue;
      Column own;
      findColumn(&own, slots, shape, task, column);
      relaxVector(&own, pair + bits / 2, shape, dirty, findsLevels);
    }
    SYNCHRONISE();
    if (isDone) return;
  }
}
#endif

// `woken` gets Dirty's `least` for each task.
kernel void relaxBricks(global uchar* slots, global uint* allWords, BrickShape shape,
                        global const BrickTask* tasks, int taskCount, int findsLevels,
                        global uint* woken) {
  local Dirty dirty;
  local uint taken[BRICK_COLUMNS + 1];
  global const BrickTask* const task = tasks + get_group_id(0);
  const int columns = shape.vectors * shape.planes;
  for (int i = get_local_id(0); i < columns; i += get_local_size(0)) {
    for (int side = 0; side < SIDES; ++side) dirty.words[side * BRICK_COLUMNS + i] = 0;
    dirty.words[OWN_WORDS + i] = allWords[task->number * BRICK_COLUMNS + i];
    allWords[task->number * BRICK_COLUMNS + i] = 0;
  }
  for (int side = get_local_id(0); side < SIDES; side += get_local_size(0)) {
    dirty.least[side] = NOT_WOKEN;
  }
  if (findsLevels) {
    relaxDirty(slots, shape, task, &dirty, taken, true);
  } else {
    relaxDirty(slots, shape, task, &dirty, taken, false);
  }
  for (int side = 0; side < SIDES; ++side) {
    const bool wakes = dirty.least[side] != NOT_WOKEN && task->slotsBeside[side] != NO_SLOT;
    if (get_local_id(0) == 0)
      woken[get_group_id(0) * SIDES + side] = wakes ? dirty.least[side] : NOT_WOKEN;
    for (int i = get_local_id(0); wakes && i < columns; i += get_local_size(0)) {
      const uint bits = dirty.words[side * BRICK_COLUMNS + i];
      if (bits != 0) atomic_or(allWords + task->numbersBeside[side] * BRICK_COLUMNS + i, bits);
    }
  }
}
