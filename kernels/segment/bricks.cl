// Moves a volume into and out of the bricks that flood.cl works on, and prepares its second stage.
//
// In the first stage a voxel's upper key is its level, and its lower key its height. A seed's level
// is its height, and its lower key is its label. In the second stage the upper key is the length of
// the way from a seed, and the lower key that seed's label. Bit s of a voxel's links is set if
// water may enter it from side s. A seed has only the bit IS_SEED.

#include "kernels/segment/flood.h"

#define UNREACHED ((KEY)-1)
#define KEY_SIGN ((KEY)1 << (KEY_BITS - 1))
enum { ALL_SIDES = (1 << SIDES) - 1, IS_SEED = SIDES + 1 };

typedef struct {
  global KEY *upper, *lower;
  global uchar* links;
} Brick;

INLINE int voxelsIn(BrickShape shape) { return shape.vectors * shape.rows * shape.planes * LANES; }

INLINE Brick brickIn(global uchar* slots, int slot, BrickShape shape) {
  const int voxels = voxelsIn(shape);
  global KEY* const keys = (global KEY*)(slots + slot * voxels * (2 * (int)sizeof(KEY) + 1));
  const Brick brick = {keys, keys + voxels, (global uchar*)(keys + 2 * voxels)};
  return brick;
}

// A vector of a brick.
typedef struct {
  int x, y, z;
} Place;

INLINE int columnOf(Place at, BrickShape shape) { return at.z * shape.vectors + at.x; }
INLINE int offsetOf(Place at, BrickShape shape) {
  return (columnOf(at, shape) * shape.rows + at.y) * LANES;
}

// Moves to the next vector on a side. Returns true if that is in the next brick.
INLINE bool crosses(Place* at, int side, BrickShape shape) {
  int* const own = side < 2 ? &at->x : (side < 4 ? &at->y : &at->z);
  const int size = side < 2 ? shape.vectors : (side < 4 ? shape.rows : shape.planes);
  const bool isLast = *own == (side % 2 ? size - 1 : 0);
  *own = side % 2 ? (isLast ? 0 : *own + 1) : (isLast ? size : *own) - 1;
  return isLast;
}

// The keys of the neighbours along x, given the key of the voxel beyond the vector's end.
INLINE V(KEY) shiftedIn(V(KEY) own, KEY beyond, int side) {
  return side == 0 ? (V(KEY))(beyond, own.s012, own.s3456, own.s789abcde)
                   : (V(KEY))(own.s12345678, own.s9abc, own.sdef, beyond);
}

// The lanes that have the bit of this side.
#define ON_SIDE(links, side) (((links) & (KEY)(1 << (side))) != (KEY)0)

// Each work item takes whole columns.
#define FOR_EACH_COLUMN(task, at, count)                                                        \
  const int columns = shape.vectors * shape.planes, item = get_global_id(0);                    \
  if (item >= (count)*columns) return;                                                          \
  global const BrickTask* const task = tasks + item / columns;                                  \
  const Brick brick = brickIn(slots, task->slot, shape);                                        \
  for (Place at = {item % shape.vectors, 0, item % columns / shape.vectors}; at.y < shape.rows; \
       ++at.y)

// In the order of the heights, below UNREACHED, and UNREACHED for NaN. The keys of whole
// numbers differ as those do.
INLINE V(KEY) keysOf(global const void* heights, int type, int at, int count) {
  if (!isFloating(type)) {
    const V(KEY) key = CONVERT(KEY, loadInteger(heights, type, at, count)) - (KEY)lowestOf(type);
    return LESSER(key, SPLAT(KEY, UNREACHED - 1));
  }
#if KEY_BITS == 32
  const V(float) height = LOAD_AS(float, heights, at, count) + 0.0f;
#else
  const V(double) height = loadWork(heights, type, at, count) + 0.0;
#endif
  const V(KEY) bits = AS(KEY, height);
  return (bits >= KEY_SIGN ? ~bits : bits | KEY_SIGN) | AS(KEY, height != height);
}

// The links of the voxels from `from` on, and in bit SIDES whether they are in the mask.
INLINE V(KEY) linksIn(global const void* mask, FloodBox box, int x, int y, int z, int count) {
  const V(KEY) everywhere = (KEY)(2 * ALL_SIDES + 1);
  if (!mask) return everywhere;
  if (!box.maskHoldsRegions) {
    const int from = (z * box.size[1] + y) * box.size[0] + x;
#define RETURN_INSIDE(T)                                                     \
  {                                                                          \
    const V(T) inside = LOAD_AS(T, mask, from, count);                       \
    return everywhere & CONVERT(KEY, (inside != (T)0) & (inside == inside)); \
  }
    WITH_TYPE(box.maskType, RETURN_INSIDE)
  }
  const int down = box.size[0] + 2, back = down * (box.size[1] + 2);
  const int from = (z + 1) * back + (y + 1) * down + x + 1;
  const V(long) own = loadLabels(mask, box.maskType, from, count);
  V(long) links = (own != 0L) & (1L << SIDES);
  ROLLED for (int side = 0; side < SIDES; ++side) {
    const int step = (side < 2 ? 1 : (side < 4 ? down : back)) * (side % 2 * 2 - 1);
    links |= (loadLabels(mask, box.maskType, from + step, count) == own) & (1L << side);
  }
  return CONVERT(KEY, links);
}

// A scaled integer may miss its label by a little.
INLINE bool hasFractions(global const void* seeds, int type, int at, int count, V(long) labels) {
  const V(double) gap = loadWork(seeds, type, at, count) - CONVERT(double, labels);
  return IS_ANY_SET(gap * gap > 1e-6);
}

kernel void loadBricks(global uchar* slots, global uint* dirty, BrickShape shape,
                       global const BrickTask* tasks, int taskCount, FloodBox box,
                       global const void* heights, global const void* seeds,
                       global const void* mask, global int* fractions) {
  uint toVisit = 0;
  FOR_EACH_COLUMN(task, at, taskCount) {
    const int x = task->corner[0] + at.x * LANES, count = box.size[0] - x;
    const int y = task->corner[1] + at.y, z = task->corner[2] + at.z;
    V(KEY) upper = UNREACHED, lower = UNREACHED, links = 0;
    if (count > 0 && y < box.size[1] && z < box.size[2]) {
      const int from = (z * box.size[1] + y) * box.size[0] + x;
      links = linksIn(mask, box, x, y, z, count) & CONVERT(KEY, laneNumbers() < count);
      lower = ON_SIDE(links, SIDES) ? keysOf(heights, box.heightType, from, count) : lower;
      const V(KEY) isFloodable = AS(KEY, lower != UNREACHED);
      toVisit |= (uint)IS_ANY_SET(isFloodable) << at.y;
      if (seeds) {
        const V(long) labels = loadLabels(seeds, box.seedType, from, count);
        const V(KEY) isSeed = CONVERT(KEY, labels != 0L) & isFloodable;
        upper = lower | ~isSeed;
        links = isSeed != (KEY)0 ? SPLAT(KEY, 1 << IS_SEED) : links;
        if (isFloating(box.seedType) && hasFractions(seeds, box.seedType, from, count, labels))
          atomic_or(fractions, 1);
        lower = isSeed != (KEY)0 ? CONVERT(KEY, labels) + (KEY)box.labelBias : lower;
      } else {
        upper = (lower + (KEY)box.dynamic) | ~isFloodable;
      }
    }
    const int to = offsetOf(at, shape);
    STORE(upper, brick.upper + to);
    STORE(lower, brick.lower + to);
    STORE(CONVERT(uchar, links), brick.links + to);
  }
  dirty[task->number * BRICK_COLUMNS + item % columns] = toVisit;
}

// Once the levels are known, keeps only the links from a voxel's lowest neighbours.
kernel void linkToLowest(global uchar* slots, global uint* dirty, BrickShape shape,
                         global const BrickTask* tasks, int taskCount) {
  uint toVisit = 0;
  FOR_EACH_COLUMN(task, at, taskCount) {
    const int here = offsetOf(at, shape);
    const V(KEY) own = LOAD(brick.upper + here);
    const V(KEY) links = CONVERT(KEY, LOAD(brick.links + here));
    const V(KEY) isFlooded = AS(KEY, own != UNREACHED) & ~AS(KEY, ON_SIDE(links, IS_SEED));
    V(KEY) kept = 0;
    if (IS_ANY_SET(isFlooded)) {
      V(KEY) levels[SIDES], lowest = UNREACHED;
      UNROLLED for (int side = 0; side < SIDES; ++side) {
        Place next = at;
        const int slot = crosses(&next, side, shape) ? task->slotsBeside[side] : task->slot;
        global const KEY* const keys =
            brickIn(slots, max(slot, 0), shape).upper + offsetOf(next, shape);
        if (side < 2) {
          levels[side] =
              shiftedIn(own, slot == NO_SLOT ? UNREACHED : keys[side ? 0 : LANES - 1], side);
        } else {
          levels[side] = slot == NO_SLOT ? SPLAT(KEY, UNREACHED) : LOAD(keys);
        }
        levels[side] |= ~AS(KEY, ON_SIDE(links, side));
        lowest = LESSER(levels[side], lowest);
      }
      UNROLLED for (int side = 0; side < SIDES; ++side) {
        kept |= AS(KEY, levels[side] == lowest) & (KEY)(1 << side);
      }
      toVisit |= 1U << at.y;
    }
    STORE(CONVERT(uchar, (kept & isFlooded) | (links & (KEY)(1 << IS_SEED))), brick.links + here);
  }
  dirty[task->number * BRICK_COLUMNS + item % columns] = toVisit;
}

// Leaves only the seeds, for the second stage. Their neighbours' levels are no longer needed.
kernel void drainBricks(global uchar* slots, global uint* dirty, BrickShape shape,
                        global const BrickTask* tasks, int taskCount) {
  FOR_EACH_COLUMN(task, at, taskCount) {
    const V(KEY) links = CONVERT(KEY, LOAD(brick.links + offsetOf(at, shape)));
    STORE(~AS(KEY, ON_SIDE(links, IS_SEED)), brick.upper + offsetOf(at, shape));
  }
}

// Writes whole bricks: their labels, or without seeds what the flood has made of each voxel.
kernel void paintBricks(global uchar* slots, global uint* dirty, BrickShape shape,
                        global const BrickTask* tasks, int taskCount, FloodBox box,
                        global void* out) {
  FOR_EACH_COLUMN(task, at, taskCount) {
    const int row = (task->corner[2] + at.z) * box.size[1] + task->corner[1] + at.y;
    const int to = box.first + row * box.size[0] + task->corner[0] + at.x * LANES;
    const V(KEY) upper = LOAD(brick.upper + offsetOf(at, shape));
    const V(KEY) lower = LOAD(brick.lower + offsetOf(at, shape));
    if (box.dynamic > 0) {
      const V(KEY) depth = upper - lower;
      const V(KEY) kind = -AS(KEY, depth != (KEY)0) - AS(KEY, depth == (KEY)box.dynamic);
      STORE(CONVERT(uchar, kind), (global uchar*)out + to);
    } else {
      const V(KEY) labels = (lower - (KEY)box.labelBias) & AS(KEY, upper != UNREACHED);
      storeLabels(CONVERT(long, labels), out, box.seedType, to, LANES);
    }
  }
}
