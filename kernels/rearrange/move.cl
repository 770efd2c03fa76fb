// Every rearrangement (crop, pad, flip, permute, join), as a copy by strides with a boundary
// condition. Transposes go through squares of local memory. Samples are only moved, so IN and OUT
// are the unsigned type of their size.

#include "kernels/rearrange/move.h"

#define SIDE SIDE_FOR(IN_BITS / 8)

#if CPU
#define GPU_UNROLLED
#else
#define GPU_UNROLLED UNROLLED
#endif

typedef struct {
  long from;
  int to;
  bool isPadding;
} Place;

INLINE Place stepAlong(Place place, MovedAxis axis, int position, int boundary) {
  const long source =
      axis.size == 0 ? position : sourceOf(axis.first + position, axis.size, boundary);
  const Place next = {place.from + source * axis.fromStride, place.to + position * axis.toStride,
                      place.isPadding || source < 0};
  return next;
}

// Returns the offsets of row or plane `number`, as counted by the axes from `firstAxis` on.
INLINE Place placeOf(uint number, const Move* move, int firstAxis) {
  Place place = {move->from, move->to, false};
  // With constant indices a GPU reads the axes where the launch put them.
  GPU_UNROLLED for (int axis = firstAxis; axis < MOST_MOVED_AXES; ++axis) {
    if (axis >= move->rank) break;
    place = stepAlong(place, move->axes[axis], number % move->axes[axis].count, move->boundary);
    number /= move->axes[axis].count;
  }
  return place;
}

INLINE V(IN) reversed(V(IN) value) {
  IN forward[LANES], backward[LANES];
  STORE(value, forward);
  UNROLLED FOR_EACH_LANE(lane) backward[lane] = forward[LANES - 1 - lane];
  return LOAD(backward);
}

INLINE void moveOneByOne(global const IN* in, global OUT* out, const Move* move, Place row,
                         int first, int count, IN pad) {
  int position = first / move->channels, channel = first % move->channels;
  for (int i = 0; i < count; ++i) {
    const Place place = stepAlong(row, move->axes[0], position, move->boundary);
    out[place.to + channel] = place.isPadding ? pad : in[place.from + channel];
    if (++channel < move->channels) continue;
    channel = 0;
    ++position;
  }
}

kernel void moveRows(global const IN* restrict in, global OUT* restrict out, Move move, IN pad) {
  const MovedAxis x = move.axes[0];
  const int width = x.count * move.channels;
  const int vectors = (width - 1) / LANES + 1;
  const bool reverses = x.size == 0 && x.fromStride == -1 && x.toStride == 1;
  for (int i = get_global_id(0) * RUN, end = min(i + RUN, move.rows * vectors); i < end;) {
    const Place row = placeOf(i / vectors, &move, 1);
    for (int at = i % vectors * LANES; at < width && i < end; at += LANES, ++i) {
      const int count = min(LANES, width - at);
      global const IN* behind = in + (row.from - at - (LANES - 1));
      if (at >= move.plainBegin && at + count <= move.plainEnd) {
        storeOut(
            row.isPadding ? SPLAT(IN, pad) : loadIn(in + (row.from + move.plainShift + at), count),
            out + row.to + at, count);
      } else if (reverses && count == LANES && !row.isPadding && (CPU || IS_ALIGNED(IN, behind))) {
        storeOut(reversed(CPU ? LOAD(behind) : loadInAligned(behind)), out + row.to + at, LANES);
      } else {
        moveOneByOne(in, out, &move, row, at, count, pad);
      }
    }
  }
}

// The output's samples lie together along the first axis, and the input's along the second. Squares
// of SIDE go through local memory, so that both sides are moved in whole cache lines.

#if CPU

INLINE void transposeSquare(local const IN* from, local IN* to) {
  V(IN) rows[LANES];
  UNROLLED FOR_EACH_LANE(row) rows[row] = LOAD(from + row * SIDE);
  TRANSPOSE(IN, rows);
  UNROLLED FOR_EACH_LANE(row) STORE(rows[row], to + row * SIDE);
}

// A work item takes the same square of several planes, which often lie on the same pages.
kernel void transpose(global const IN* restrict in, global OUT* restrict out, Move move) {
  local IN given[SIDE * SIDE], turned[SIDE * SIDE];
  const MovedAxis x = move.axes[0], y = move.axes[1];
  const int down = (y.count - 1) / SIDE + 1, across = (x.count - 1) / SIDE + 1;
  const int square = get_global_id(0) % (down * across);
  const int firstPlane = get_global_id(0) / (down * across) * PLANES_IN_GROUP;
  const int left = square / down * SIDE, top = square % down * SIDE;
  const int width = min(SIDE, x.count - left), height = min(SIDE, y.count - top);
  for (int plane = firstPlane; plane < min(firstPlane + PLANES_IN_GROUP, move.rows); ++plane) {
    const Place place = placeOf(plane, &move, 2);
    for (int i = 0; i < width; ++i) {
      global const IN* from = in + (place.from + (left + i) * x.fromStride + top);
      for (int j = 0; j < height; j += LANES) {
        STORE(loadIn(from + j, height - j), given + i * SIDE + j);
      }
    }
    for (int i = 0; i < width; i += LANES) {
      for (int j = 0; j < height; j += LANES)
        transposeSquare(given + i * SIDE + j, turned + j * SIDE + i);
    }
    for (int j = 0; j < height; ++j) {
      global OUT* to = out + place.to + (top + j) * y.toStride + left;
      for (int i = 0; i < width; i += LANES)
        storeOut(LOAD(turned + j * SIDE + i), to + i, width - i);
    }
  }
}

#else

// One word more in each row spreads a column over all the banks.
#define PITCH (SIDE + (IN_BITS < 32 ? 32 / IN_BITS : 1))
#define FOR_EACH_VECTOR_OF_SQUARE(row, column)        \
  for (int at = get_local_id(0) * LANES, row, column; \
       row = at / SIDE, column = at % SIDE, at < SIDE * SIDE; at += get_local_size(0) * LANES)

kernel void transpose(global const IN* restrict in, global OUT* restrict out, Move move) {
  local IN given[SIDE * PITCH];
  const MovedAxis x = move.axes[0], y = move.axes[1];
  const uint down = (y.count - 1) / SIDE + 1, across = (x.count - 1) / SIDE + 1;
  const uint group = get_group_id(0), square = group % (down * across);
  const int left = square / down * SIDE, top = square % down * SIDE;
  const int width = x.count - left, height = y.count - top;
  const Place place = placeOf(group / (down * across), &move, 2);
  IN lanes[LANES];
  FOR_EACH_VECTOR_OF_SQUARE(i, j) {
    if (i >= width || j >= height) continue;
    STORE(loadIn(in + (place.from + (left + i) * x.fromStride + top + j), height - j), lanes);
    UNROLLED FOR_EACH_LANE(lane) given[i * PITCH + j + lane] = lanes[lane];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_VECTOR_OF_SQUARE(j, i) {
    if (i >= width || j >= height) continue;
    UNROLLED FOR_EACH_LANE(lane) lanes[lane] = given[min(i + lane, width - 1) * PITCH + j];
    storeOut(LOAD(lanes), out + place.to + (top + j) * y.toStride + left + i, width - i);
  }
}

#endif
