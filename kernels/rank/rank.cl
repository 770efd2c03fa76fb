// Median, minimum and maximum filters. Samples first become unsigned KEYs of the same order, in an
// array padded by the window's radius, so that the filters need not know of types or boundaries. A
// median of up to 125 samples uses a sorting network if one is compiled; others bisect the range of
// values. A minimum or maximum goes axis by axis, and widens its window eightfold in each launch.

#include "kernels/rank/rank.h"

// The input's index that padded index `i` reads, or -1.
int unpadded(int i, PaddedLine line, int boundary) {
  const int length = line.outputSize + 2 * line.radius;
  const int position = i / line.step;
  const int source = sourceOf(position % length - line.radius + line.first, line.size, boundary);
  return source < 0 ? -1 : (position / length * line.size + source) * line.step + i % line.step;
}

// Returns how many of the window's positions around an output are inside the axis.
int insideOf(int outputIndex, PaddedLine line) {
  const int position = outputIndex + line.first;
  return min(position + line.radius, line.size - 1) - max(position - line.radius, 0) + 1;
}

#define TOP_BIT ((KEY)((KEY)1 << (KEY_BITS - 1)))

// What the filters pass over: NaN, and what is outside.
#define IGNORED_KEY KEY_HIGHEST

#define INFINITE_BITS ((KEY)(KEY_BITS == 32 ? 0x7f800000UL : 0x7ff0000000000000UL))
#define NAN_BITS ((KEY)(INFINITE_BITS | INFINITE_BITS >> 1))
#define FLOATS(keying) (KEY_BITS >= 32 && keying.isFloating)
#define REVERSAL(keying) ((KEY)(keying.isReversed ? KEY_HIGHEST : 0))

INLINE V(KEY) keyOf(V(KEY) bits, KeyArgs keying) {
  if (!FLOATS(keying)) return bits ^ (KEY)(REVERSAL(keying) ^ (keying.isSigned ? TOP_BIT : 0));
  const V(KEY) key = (V(KEY))(bits >= TOP_BIT ? ~bits : bits | TOP_BIT) ^ REVERSAL(keying);
  return (V(KEY))(bits & (KEY)~TOP_BIT) > INFINITE_BITS ? SPLAT(KEY, IGNORED_KEY) : key;
}

INLINE V(KEY) bitsOf(V(KEY) key, KeyArgs keying) {
  if (!FLOATS(keying)) return keyOf(key, keying);
  const V(KEY) rising = key ^ REVERSAL(keying),
               bits = rising >= TOP_BIT ? rising ^ TOP_BIT : ~rising;
  return key == IGNORED_KEY ? SPLAT(KEY, NAN_BITS) : bits;
}

DEFINE_LOAD(loadKeys, KEY)
DEFINE_STORE(storeKeys, KEY)

#if CPU
#define FOR_EACH_ROW(row, count)                                                         \
  for (int row = get_global_id(1) * ROWS_IN_ITEM, last = min(row + ROWS_IN_ITEM, count); \
       row < last; ++row)
#else
#define FOR_EACH_ROW(row, count) \
  for (int row = get_global_id(1); row < (count); row += get_global_size(1))
#endif
#define FOR_EACH_PLANE(plane, count) \
  for (int plane = get_global_id(2); plane < (count); plane += get_global_size(2))

// Converts samples to keys and pads them. Sets `flag` if it meets NaN.
kernel void padKeys(global const KEY* restrict in, int inRows, KEY pad, global KEY* restrict keys,
                    Padded shape, global int* flag) {
  const int inWidth = shape.x.size * shape.x.step;
  // Padded columns from `before`, `inside` of them, are the input's as they are.
  const int shift = (shape.x.radius - shape.x.first) * shape.x.step;
  const int before = max(shift, 0), inside = min(shift + inWidth, shape.width) - before;
  KEY padKey[LANES];
  STORE(shape.boundary == PAD ? keyOf(SPLAT(KEY, pad), shape.keying) : SPLAT(KEY, IGNORED_KEY),
        padKey);
  V(KEY) greatest = 0;
  FOR_EACH_PLANE(plane, shape.planes) {
    const int z = unpadded(plane, shape.z, shape.boundary);
    FOR_EACH_ROW(row, shape.rows) {
      const int y = unpadded(row, shape.y, shape.boundary);
      const bool isOutside = y < 0 || z < 0;
      global const KEY* from = in + (isOutside ? 0 : (z * inRows + y) * inWidth);
      global KEY* to = keys + (plane * shape.rows + row) * shape.width;
      FOR_EACH_SHARED(x, inside) {
        const V(KEY) key =
            isOutside ? LOAD(padKey)
                      : keyOf(loadKeys(from + before - shift + x, inside - x), shape.keying);
        storeKeys(key, to + before + x, inside - x);
        if (KEY_BITS >= 32) greatest = GREATER(key, greatest);
      }
      for (int i = get_global_id(0); i < shape.width - inside; i += get_global_size(0)) {
        const int at = i < before ? i : i + inside;
        const int x = isOutside ? -1 : unpadded(at, shape.x, shape.boundary);
        KEY lanes[LANES];
        STORE(x < 0 ? LOAD(padKey) : keyOf(SPLAT(KEY, from[x]), shape.keying), lanes);
        to[at] = lanes[0];
        if (KEY_BITS >= 32) greatest = GREATER(SPLAT(KEY, lanes[0]), greatest);
      }
    }
  }
  if (FLOATS(shape.keying) && ANY(greatest == IGNORED_KEY)) *flag = 1;
}

typedef struct {
  int x, y, z;
} Steps;

#ifdef NETWORK

// The medians of two windows, one plane apart. The host writes NETWORK, which sorts the planes
// that they share once, with these.
#define KEY_AT(dx, dy, dz) LOAD(corner + (dx)*steps.x + (dy)*steps.y + (dz)*steps.z)
#define ORDER(a, b)                     \
  {                                     \
    const V(KEY) lesser = LESSER(a, b); \
    b = GREATER(a, b);                  \
    a = lesser;                         \
  }
INLINE void pickPair(global const KEY* corner, Steps steps, V(KEY) pair[2]) { NETWORK }

#else

// Part of a minimum: each key becomes the least of those from it to `reach` further on, taking one
// in every `step`.
kernel void leastAlong(global const KEY* keys, global KEY* out, int count, int reach, int step) {
  FOR_EACH_VECTOR(i, count) {
    V(KEY) least = LOAD(keys + i + reach);
    for (int offset = 0; offset < reach; offset += step) {
      const V(KEY) key = LOAD(keys + i + offset);
      least = LESSER(key, least);
    }
    STORE(least, out + i);
  }
}

// The median of any window, by halving the range of values that it may have. Among floats, the
// rank is found here, and NaN in the centre stays.
V(KEY) pickByBisection(global const KEY* corner, Steps steps, Padded shape, V(COUNT) rank) {
#define FOR_EACH_KEY(at)                                                           \
  for (int dz = 0; dz <= 2 * shape.z.radius; ++dz)                                 \
    for (int dy = 0; dy <= 2 * shape.y.radius; ++dy)                               \
      for (int dx = 0, at = dz * steps.z + dy * steps.y; dx <= 2 * shape.x.radius; \
           ++dx, at += steps.x)

  V(KEY) low = KEY_HIGHEST, high = 0, present = 0;
  FOR_EACH_KEY(at) {
    const V(KEY) key = LOAD(corner + at);
    const V(KEY) isAbsent =
        FLOATS(shape.keying) ? (key == IGNORED_KEY ? SPLAT(KEY, 1) : SPLAT(KEY, 0)) : SPLAT(KEY, 0);
    low = LESSER(key, low);
    high = isAbsent != (KEY)0 ? high : GREATER(key, high);
    present += (KEY)1 - isAbsent;
  }
  if (FLOATS(shape.keying)) {
    const V(KEY) centre = LOAD(corner + shape.x.radius * steps.x + shape.y.radius * steps.y +
                               shape.z.radius * steps.z);
    rank = CONVERT(COUNT, (present - (KEY)1) / (KEY)2);
    low = centre == IGNORED_KEY ? centre : low;
    high = centre == IGNORED_KEY ? centre : high;
  }
  while (ANY(low < high)) {
    const V(KEY) middle = low + (V(KEY))(high - low) / (KEY)2;
    V(COUNT) atMost = 0;
    FOR_EACH_KEY(at) {
      atMost =
          CONVERT(COUNT, LOAD(corner + at)) <= CONVERT(COUNT, middle) ? atMost + (COUNT)1 : atMost;
    }
    const V(KEY) isLower = CONVERT(KEY, atMost > rank ? SPLAT(COUNT, 1) : SPLAT(COUNT, 0));
    low = (isLower != (KEY)0) | (low == high) ? low : middle + (KEY)1;
    high = isLower != (KEY)0 ? middle : high;
  }
  return low;
}

V(COUNT) medianRank(int x, int y, int z, Padded shape) {
  const bool drops = shape.boundary == WEIGHT;
  const int across = drops ? insideOf(y, shape.y) * insideOf(z, shape.z)
                           : (2 * shape.y.radius + 1) * (2 * shape.z.radius + 1);
  COUNT ranks[LANES];
  FOR_EACH_LANE(lane) {
    const int position = drops ? min((x + lane) / shape.x.step, shape.x.outputSize - 1) : 0;
    ranks[lane] = (across * (drops ? insideOf(position, shape.x) : 2 * shape.x.radius + 1) - 1) / 2;
  }
  return LOAD(ranks);
}

#endif

// Computes two output planes at a time. `keys` ends with room for one more plane and one more
// vector. With `isPicked`, the key at the corner of each window is already its result.
kernel void pickRank(global const KEY* keys, Padded shape, global KEY* out, int outRows,
                     int isPicked) {
  const int width = shape.x.outputSize * shape.x.step;
  const int corners = shape.planes - 2 * shape.z.radius;
  const int length = shape.z.outputSize + 2 * shape.z.radius;
  const Steps steps = {shape.x.step, shape.y.step * shape.width, shape.rows * shape.width};
  FOR_EACH_PLANE(pairNumber, (corners + 1) / 2) {
    // Between two volumes of a series lie planes that are the corner of no window.
    int z[2];
    int outputAt[2];
    for (int k = 0; k < 2; ++k) {
      const int plane = 2 * pairNumber + k;
      z[k] = plane % length;
      const bool isOutput = 2 * pairNumber + k < corners && z[k] < shape.z.outputSize;
      outputAt[k] = isOutput ? (plane / length * shape.z.outputSize + z[k]) * outRows * width : -1;
    }
    FOR_EACH_ROW(row, outRows) {
      const int block = shape.y.outputSize * shape.y.step;
      const int paddedRow = row + row / block * 2 * shape.y.radius * shape.y.step;
      FOR_EACH_SHARED(x, width) {
        global const KEY* corner = keys + 2 * pairNumber * steps.z + paddedRow * shape.width + x;
        V(KEY) pair[2];
#ifdef NETWORK
        // A constant step saves registers, and a small network can afford a second copy.
        if (WINDOW <= 27 && steps.x == 1) {
          pickPair(corner, (Steps){1, steps.y, steps.z}, pair);
        } else {
          pickPair(corner, steps, pair);
        }
#endif
        for (int k = 0; k < 2; ++k) {
          if (outputAt[k] < 0) continue;
#ifndef NETWORK
          pair[k] = isPicked
                        ? LOAD(corner + k * steps.z)
                        : pickByBisection(corner + k * steps.z, steps, shape,
                                          medianRank(x, row % block / shape.y.step, z[k], shape));
#endif
          storeKeys(bitsOf(pair[k], shape.keying), out + outputAt[k] + row * width + x, width - x);
        }
      }
    }
  }
}
