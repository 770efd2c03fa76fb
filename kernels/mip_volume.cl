// One channel of a volume, as far as a slab holds it.
typedef struct {
  int size[3];
  int stride[3];
  int start;       // of the slab's first plane, in the slab
  int firstPlane;  // the number of that plane
  int planes;
  int cells[3];
} Volume;

// The volume is summarised in cubes of this many samples a side.
#define CELL 4

#define MAX 0
#define MIN 1
#define MEAN 2
#define SUM 3

// A minimum is the maximum of the negated samples.
#define SIGN (MEASURE == MIN ? -1.0f : 1.0f)

// An integer in the order of the floats, for atomic_min.
int orderedBits(int bits) { return bits < 0 ? bits ^ INT_MAX : bits; }

V(float) loadRow(global const IN* from, int stride, int count) {
  if (stride == 1) return CONVERT(float, loadIn(from, count));
  float lanes[LANES];
  FOR_EACH_LANE(lane) lanes[lane] = from[min(lane, count - 1) * stride];
  return LOAD(lanes);
}

// Finds the best finite sample of each cell, and lowers `least` to the least of all.
kernel void summarizeCells(global const IN* in, Volume volume, global float* best,
                           global int* least) {
  const int cellY = get_global_id(1), cellZ = get_global_id(2);
  if (cellY >= volume.cells[1]) return;
  const int span = max(LANES, CELL);
  V(float) lowest = INFINITY;
  for (int first = get_global_id(0) * span; first < volume.size[0];
       first += get_global_size(0) * span) {
    float columns[LANES < CELL ? CELL : LANES];
    for (int part = 0; part < span; part += LANES) {
      const int x = min(first + part, volume.size[0] - 1);
      V(float) top = -INFINITY;
      for (int z = cellZ * CELL; z < min(cellZ * CELL + CELL, volume.planes); ++z) {
        for (int y = cellY * CELL; y < min(cellY * CELL + CELL, volume.size[1]); ++y) {
          const int at =
              volume.start + x * volume.stride[0] + y * volume.stride[1] + z * volume.stride[2];
          const V(float) value = loadRow(in + at, volume.stride[0], volume.size[0] - x);
          top = IS_FINITE(value) ? GREATER(SIGN * value, top) : top;
          lowest = (value < lowest) & (value > -INFINITY) ? value : lowest;
        }
      }
      STORE(top, columns + part);
    }
    for (int x = 0; x < span && first + x < volume.size[0]; x += CELL) {
      const float left = GREATER(columns[x], columns[x + 1]);
      const float right = GREATER(columns[x + 2], columns[x + 3]);
      best[(cellZ * volume.cells[1] + cellY) * volume.cells[0] + (first + x) / CELL] =
          GREATER(left, right);
    }
  }
  float lanes[LANES];
  STORE(lowest, lanes);
  FOR_EACH_LANE(lane) lanes[0] = LESSER(lanes[lane], lanes[0]);
  const int bits = orderedBits(as_int(lanes[0] + 0));
  if (bits < atomic_or(least, 0)) atomic_min(least, bits);
}

// Gives each cell the best of itself and its 26 neighbours.
kernel void widenCells(global const float* best, Volume volume, global float* bounds) {
  const int y = get_global_id(1), z = get_global_id(2);
  const int width = volume.cells[0];
  if (y >= volume.cells[1]) return;
  for (int x = get_global_id(0); x < width; x += get_global_size(0)) {
    float bound = -INFINITY;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        global const float* row = best + (clamp(z + dz, 0, volume.cells[2] - 1) * volume.cells[1] +
                                          clamp(y + dy, 0, volume.cells[1] - 1)) *
                                             width;
        const float sides = GREATER(row[max(x - 1, 0)], row[min(x + 1, width - 1)]);
        const float three = GREATER(row[x], sides);
        bound = GREATER(three, bound);
      }
    }
    bounds[(z * volume.cells[1] + y) * width + x] = bound;
  }
}
