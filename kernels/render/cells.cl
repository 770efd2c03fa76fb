// Finds the best value in each cell of 4³ voxels, so that rays can skip cells that cannot affect
// the image. LANES is a multiple of CELL.

INLINE V(IN) loadRow(global const IN* from, int stride, int count) {
  if (stride == 1) return loadIn(from, count);
  IN lanes[LANES];
  FOR_EACH_LANE(lane) lanes[lane] = from[min(lane, count - 1) * stride];
  return LOAD(lanes);
}

typedef BLOCK_OF(IN, (CELL * LANES)) Layer;

// Finds the best finite sample of each cell, lowers `least` to the least of all, and on a GPU fills
// the bricks. Cells at the far edges repeat the last sample.
kernel void summarizeCells(global const IN* restrict in, Volume volume, int measure,
                           global float* best, global int* least, global Layer* restrict bricks) {
  const int cellY = get_global_id(1), cellZ = get_global_id(2);
  const int width = cellY < volume.cells[1] ? volume.size[0] : 0;
  V(float) lowest = INFINITY;
  for (int first = get_global_id(0) * LANES; first < width; first += get_global_size(0) * LANES) {
    const int cell = (cellZ * volume.cells[1] + cellY) * volume.cells[0] + first / CELL;
    V(float) top = -INFINITY;
    for (int dz = 0; dz < CELL; ++dz) {
      const int z = min(cellZ * CELL + dz, volume.planes - 1);
      global const IN* plane = in + volume.start + first * volume.stride[0] + z * volume.stride[2];
      Layer layer;
      UNROLLED for (int dy = 0; dy < CELL; ++dy) {
        const int y = min(cellY * CELL + dy, volume.size[1] - 1);
        const V(IN) samples =
            loadRow(plane + y * volume.stride[1], volume.stride[0], width - first);
        STORE(samples, layer.samples + dy * LANES);
        V(float) value = CONVERT(float, samples);
        if (IN_FLOATING) value = IS_FINITE(value) ? value : SPLAT(float, NAN);
        top = GREATER(SIGN_OF(measure) * value, top);
        lowest = LESSER(value, lowest);
      }
      if (!CPU) bricks[cell * CELL + dz] = layer;
    }
    float columns[LANES];
    STORE(top, columns);
    for (int x = 0; x < LANES && first + x < width; x += CELL) {
      const float left = GREATER(columns[x], columns[x + 1]);
      const float right = GREATER(columns[x + 2], columns[x + 3]);
      best[cell + x / CELL] = GREATER(left, right);
    }
  }
  local int inGroup;
  lowerTo(lowest, least, &inGroup);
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
        // Loads within GREATER would become branches.
        const float left = row[max(x - 1, 0)], middle = row[x], right = row[min(x + 1, width - 1)];
        const float sides = GREATER(left, right), three = GREATER(middle, sides);
        bound = GREATER(three, bound);
      }
    }
    bounds[(z * volume.cells[1] + y) * width + x] = bound;
  }
}
