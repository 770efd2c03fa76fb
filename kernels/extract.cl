// Copies a box out of an array, row by row.

// The box's axes: how many samples each has, and how far apart they are in the input.
typedef struct {
  long size[16];
  long stride[16];
  long count;
} Box;

// Makes `rows` rows of `width` samples, from number `firstRow`. `shift` is added to a position
// relative to the box's corner to give one in the slab.
kernel void extract(global const IN* in, global OUT* out, int rows, int width, long firstRow,
                    long shift, Box box) {
  const int vectors = (width - 1) / LANES + 1;
  const int perItem = CPU ? RUN : 1;
  const int total = rows * vectors;
  for (int i = get_global_id(0) * perItem, end = min(i + perItem, total); i < end;) {
    const int row = i / vectors;
    long rest = firstRow + row;
    long at = shift;
    for (int axis = 1; axis < box.count; ++axis) {
      at += rest % box.size[axis] * box.stride[axis];
      rest /= box.size[axis];
    }
    for (int x = i % vectors * LANES; x < width && i < end; x += LANES, ++i) {
      global OUT* to = out + row * width + x;
      if (box.stride[0] == 1) {
        storeOut(loadIn(in + at + x, width - x), to, width - x);
        continue;
      }
      for (int lane = 0; lane < min(LANES, width - x); ++lane) {
        to[lane] = in[at + (x + lane) * box.stride[0]];
      }
    }
  }
}
