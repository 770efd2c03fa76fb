// Separable convolution and resampling on a CPU, along up to three axes in one launch. A work item
// computes one patch of an output plane: along z from the input into local memory, along y within
// that, and along x into the output. Sums are vectorised across a block of columns (64 floats). If
// rows are too short for that, or their outputs have different weights, lines are transposed into
// columns on the way in and back on the way out. separable_convolver.cpp chooses by estimated cost.

#define BLOCK (BLOCK_BYTES / (int)sizeof(WORK))
#define FOR_EACH_IN_BLOCK(k) UNROLLED for (int k = 0; k < BLOCK / LANES; ++k)
#define FOR_EACH_BLOCK(x, count) ROLLED for (int x = 0; x < (count); x += BLOCK)
#define WEIGHTS_OF(axis, j) (axis##Weights + (axis.isUniform ? 0 : (j)*axis.taps))

// The input planes that one output plane is computed from.
typedef struct {
  global const void* samples;
  int type, taps;
  int at[MOST_PLANE_TAPS];  // -1 for padding
  WORK weights[MOST_PLANE_TAPS], pad;
  int safe;  // every plane has this many samples before the end of the buffer
} Planes;

COLD void readCarefully(const Planes* planes, int from, int count, local WORK* to) {
  ROLLED for (int x = 0; x < (count + BLOCK - 1) / BLOCK * BLOCK; x += LANES) {
    V(WORK) sum = EMPTY_SUM;
    ROLLED for (int tap = 0; tap < (x < count ? planes->taps : 0); ++tap) {
      V(WORK) value = planes->pad;
      if (planes->at[tap] >= 0) {
        value = loadWork(planes->samples, planes->type, planes->at[tap] + from + x, count - x);
      }
      sum = ADD_PRODUCT(SPLAT(WORK, planes->weights[tap]), value, sum);
    }
    STORE(sum, to + x);
  }
}

// Filters `count` samples along z. It writes whole blocks.
OUTLINED void readRow(const Planes* planes, int from, int count, local WORK* to) {
  int x = 0;
#define READ_BLOCKS(T)                                                                         \
  ROLLED for (; x < count && from + x + BLOCK <= planes->safe; x += BLOCK) {                   \
    V(WORK) sums[BLOCK / LANES];                                                               \
    FOR_EACH_IN_BLOCK(k) sums[k] = EMPTY_SUM;                                                  \
    ROLLED for (int tap = 0; tap < planes->taps; ++tap) {                                      \
      const V(WORK) weight = planes->weights[tap];                                             \
      global const T* samples = (global const T*)planes->samples + planes->at[tap] + from + x; \
      if (planes->at[tap] < 0) {                                                               \
        FOR_EACH_IN_BLOCK(k) sums[k] = ADD_PRODUCT(weight, SPLAT(WORK, planes->pad), sums[k]); \
        continue;                                                                              \
      }                                                                                        \
      FOR_EACH_IN_BLOCK(k) {                                                                   \
        sums[k] = ADD_PRODUCT(weight, CONVERT(WORK, LOAD(samples + k * LANES)), sums[k]);      \
      }                                                                                        \
    }                                                                                          \
    FOR_EACH_IN_BLOCK(k) STORE(sums[k], to + x + k * LANES);                                   \
  }
  WITH_WORK_TYPE(planes->type, READ_BLOCKS)
  if (x < count) readCarefully(planes, from + x, count - x, to + x);
}

// Returns `probe`, with NaN in each lane where a sample is not finite.
INLINE V(WORK) probeRow(local const WORK* row, int count, V(WORK) probe) {
  int x = 0;
  for (; x + LANES <= count; x += LANES) probe = fma(LOAD(row + x), SPLAT(WORK, 0), probe);
  return x < count && isAnyMissing(LOAD(row + x), count - x) ? SPLAT(WORK, QUIET_NAN) : probe;
}

OUTLINED void writeRow(local const WORK* row, int count, global void* out, int type, int at) {
  int x = 0;
  // The commonest types go without a branch.
#define WRITE_WHOLE(known)                                         \
  ROLLED for (; type == known && x + LANES <= count; x += LANES) { \
    storeRounded(LOAD(row + x), out, known, at + x, LANES);        \
  }
  WRITE_WHOLE(UCHARS);
  WRITE_WHOLE(SHORTS);
  WRITE_WHOLE(USHORTS);
  WRITE_WHOLE(WORK_TYPE);
  ROLLED for (; x < count; x += LANES) storeRounded(LOAD(row + x), out, type, at + x, count - x);
}

OUTLINED void fillRow(WORK value, int count, local WORK* to) {
  ROLLED for (int x = 0; x < (count + BLOCK - 1) / BLOCK * BLOCK; x += LANES) {
    STORE(SPLAT(WORK, value), to + x);
  }
}

// Adds `taps` blocks that are `step` apart to the sums at `to`, or starts them.
INLINE void weighBlock(local const WORK* from, int step, global const WORK* weights, int taps,
                       bool starts, local WORK* to) {
  V(WORK) sums[BLOCK / LANES];
  FOR_EACH_IN_BLOCK(k) sums[k] = EMPTY_SUM;
  if (!starts) FOR_EACH_IN_BLOCK(k) sums[k] = LOAD(to + k * LANES);
  ROLLED for (int tap = 0; tap < taps; ++tap, from += step) {
    FOR_EACH_IN_BLOCK(k)
    sums[k] = ADD_PRODUCT(SPLAT(WORK, weights[tap]), LOAD(from + k * LANES), sums[k]);
  }
  FOR_EACH_IN_BLOCK(k) STORE(sums[k], to + k * LANES);
}

// Transposes 8 x 8 samples: pairs of rows swap blocks of 4 samples, then of 2, then of 1.
INLINE void transposeSquare(local const WORK* from, int fromStep, local WORK* to, int toStep) {
  typedef JOIN(WORK, 8) Row;
  typedef struct __attribute__((packed)) {
    Row row;
  } Unaligned;
  Row rows[8];
  UNROLLED for (int i = 0; i < 8; ++i) rows[i] =
      ((local const Unaligned*)(from + i * fromStep))->row;
#define SWAP_BLOCKS(apart, upper, lower)        \
  UNROLLED for (int i = 0; i < 8; ++i) {        \
    if (i & apart) continue;                    \
    const Row a = rows[i], b = rows[i + apart]; \
    rows[i] = (Row)upper;                       \
    rows[i + apart] = (Row)lower;               \
  }
  SWAP_BLOCKS(4, (a.lo, b.lo), (a.hi, b.hi))
  SWAP_BLOCKS(2, (a.s01, b.s01, a.s45, b.s45), (a.s23, b.s23, a.s67, b.s67))
  SWAP_BLOCKS(1, (a.s0, b.s0, a.s2, b.s2, a.s4, b.s4, a.s6, b.s6),
              (a.s1, b.s1, a.s3, b.s3, a.s5, b.s5, a.s7, b.s7))
  UNROLLED for (int i = 0; i < 8; ++i)((local Unaligned*)(to + i * toStep))->row = rows[i];
}

// Transposes `lines` consecutive lines of `length` positions into columns, or back if not
// `isInward`.
OUTLINED void transposeLines(local WORK* flat, local WORK* columns, int lines, int length,
                             int channels, int pitch, bool isInward) {
  local WORK *from = isInward ? flat : columns, *to = isInward ? columns : flat;
  const long lineSteps[2] = {length * channels, channels}, steps[2] = {channels, pitch};
  const long fromLine = lineSteps[!isInward], fromStep = steps[!isInward];
  const long toLine = lineSteps[isInward], toStep = steps[isInward];
  const bool takesSquares = channels == 1 && min(lines, length) >= 8;
  // The last square steps back to overlap its neighbour.
  for (int next = 0; next < lines && takesSquares; next += 8) {
    for (int along = 0; along < length; along += 8) {
      const int line = min(next, lines - 8), i = min(along, length - 8);
      transposeSquare(from + line * fromLine + i * fromStep, isInward ? length : pitch,
                      to + line * toLine + i * toStep, isInward ? pitch : length);
    }
  }
  for (int line = 0; line < lines && !takesSquares; ++line) {
    for (int channel = 0; channel < channels; ++channel) {
      SCATTERED local WORK *source = from + line * fromLine + channel,
                           *target = to + line * toLine + channel;
      _Pragma("unroll 4") for (int i = 0; i < length; ++i) target[i * toStep] =
          source[i * fromStep];
    }
  }
}

// Reads positions `begin` to `end` of some lines of length `size`, transposed into `rows`.
OUTLINED void readLines(const Planes* planes, int lines, int size, int begin, int end, int boundary,
                        WORK pad, const PatchArgs* patch, local WORK* flat, local WORK* rows) {
  const int channels = patch->channels, pitch = patch->pitch;
  const int first = clamp(begin, 0, size), last = clamp(end, first, size);
  const int together = last - first == size ? lines : 1;
  for (int at = begin; at < end && lines * channels < BLOCK; ++at) {
    fillRow(0, BLOCK, rows + (at - begin) * pitch);
  }
  for (int line = 0; line < lines && first < last; line += together) {
    readRow(planes, (line * size + first) * channels, together * (last - first) * channels,
            flat + line * (last - first) * channels);
  }
  transposeLines(flat, rows + (first - begin) * pitch, lines, last - first, channels, pitch, true);
  for (int at = begin; at < end; ++at) {
    if (at >= first && at < last) continue;
    local WORK* row = rows + (at - begin) * pitch;
    const int source = sourceOf(at, size, boundary);
    if (source < 0) {
      fillRow(pad, BLOCK, row);
    } else if (source >= first && source < last) {
      FOR_EACH_IN_BLOCK(k)
      STORE(LOAD(rows + (source - begin) * pitch + k * LANES), row + k * LANES);
    } else {
      for (int line = 0; line < lines; ++line) {
        readRow(planes, (line * size + source) * channels, channels, flat);
        transposeLines(flat, row + line * channels, 1, 1, channels, pitch, true);
      }
    }
  }
}

// Columns count samples, not pixels. The grid is planes (or groups of lines), columns and rows.
kernel void convolve(global const void* in, global void* out, ConvolutionPass pass,
                     global int* flag, PatchArgs patch, local WORK* afterZ, local WORK* afterY,
                     local WORK* flat, AXIS_PARAMETERS(z), AXIS_PARAMETERS(y), AXIS_PARAMETERS(x)) {
  const int channels = patch.channels, pitch = patch.pitch;
  const int width = x.size * channels, outputWidth = x.outputSize * channels;
  const int plane = get_global_id(0) * (patch.transposesLines ? BLOCK / channels : 1);
  const int lines = min(BLOCK / channels, pass.count / width / y.size - plane);
  const int top = get_global_id(2) * patch.height, rows = min(patch.height, y.outputSize - top);
  const int left = get_global_id(1) * patch.width, columns = min(patch.width, outputWidth - left);
  const int readLeft = left + xFirst[0] * channels;
  const int readRight = readLeft + columns + (x.taps - 1) * channels;
  const int insideLeft = clamp(readLeft, 0, width);
  const int inside = clamp(readRight, insideLeft, width) - insideLeft;

  Planes planes;
  planes.samples = in, planes.type = pass.from, planes.taps = z.taps, planes.pad = zPad;
  planes.safe = pass.count;
  ROLLED for (int tap = 0; tap < z.taps; ++tap) {
    const int source = sourceOf(FIRST_TAP(z, plane % z.outputSize) + tap, z.size, pass.boundary);
    planes.at[tap] = source < 0 ? -1 : (plane / z.outputSize * z.size + source) * y.size * width;
    planes.weights[tap] = WEIGHTS_OF(z, plane % z.outputSize)[tap];
    planes.safe = min(planes.safe, pass.count - planes.at[tap]);
  }

  // Partial sums wait in afterY while the input rows go by, so any number of taps will fit.
  afterY += patch.margin;
  const int lastRow = FIRST_TAP(y, top + rows - 1) + y.taps;
  for (int begin = FIRST_TAP(y, top), done = 0; begin < lastRow;) {
    const int end = min(begin + patch.rowsAtOnce, lastRow);
    if (patch.transposesLines) {
      readLines(&planes, lines, y.size, begin, end, pass.boundary, yPad, &patch, flat, afterZ);
    }
    ROLLED for (int row = begin; row < end && !patch.transposesLines; ++row) {
      const int source = sourceOf(row, y.size, pass.boundary);
      local WORK* to = (patch.filtersY ? afterZ : afterY) + (row - begin) * pitch;
      if (source < 0) {
        fillRow(yPad, inside, to);
      } else {
        readRow(&planes, source * width + insideLeft, inside, to);
      }
    }
    FOR_EACH_BLOCK(column, patch.filtersY ? inside : 0) {
      ROLLED for (int row = done; row < rows && FIRST_TAP(y, top + row) < end; ++row) {
        const int first = FIRST_TAP(y, top + row), from = max(first, begin);
        weighBlock(afterZ + (from - begin) * pitch + column, pitch,
                   WEIGHTS_OF(y, top + row) + from - first, min(first + y.taps, end) - from,
                   from == first, afterY + row * pitch + column);
      }
    }
    while (done < rows && FIRST_TAP(y, top + done) + y.taps <= end) ++done;
    begin = done < rows ? max(end, FIRST_TAP(y, top + done)) : lastRow;
  }

  if (patch.transposesLines) {
    const int together = rows == y.outputSize ? lines : 1;
    transposeLines(flat, afterY, lines, rows, channels, pitch, false);
    if (pass.flagsNonFinite && isAnyMissing(probeRow(flat, lines * rows * channels, 0), LANES))
      *flag = 1;
    for (int line = 0; line < lines; line += together) {
      writeRow(flat + line * rows * channels, together * rows * channels, out, pass.to,
               ((plane + line) * y.outputSize + top) * channels);
    }
    return;
  }

  // Only a pass along x alone can lack a column that the boundary repeats.
  afterY -= insideLeft;
  for (int column = readLeft; column < readRight; ++column) {
    if (column >= insideLeft && column < insideLeft + inside) {
      column = insideLeft + inside - 1;
      continue;
    }
    const int channel = (column % channels + channels) % channels;
    const int position = sourceOf((column - channel) / channels, x.size, pass.boundary);
    const int source = position * channels + channel;
    const bool isAbsent = position >= 0 && (source < insideLeft || source >= insideLeft + inside);
    ROLLED for (int row = 0; row < rows; ++row) {
      if (isAbsent) readRow(&planes, (top + row) * width + source, 1, flat);
      afterY[row * pitch + column] =
          position < 0 ? xPad : (isAbsent ? flat[0] : afterY[row * pitch + source]);
    }
  }

  V(WORK) probe = 0;
  ROLLED for (int row = 0; row < rows; ++row) {
    local const WORK* samples = afterY + row * pitch + readLeft;
    const int at = (plane * y.outputSize + top + row) * outputWidth + left;
    if (!patch.filtersX && pass.flagsNonFinite) probe = probeRow(samples, columns, probe);
    if (!patch.filtersX) writeRow(samples, columns, out, pass.to, at);
    // Block by block, so that the stores drain while the next is weighed.
    FOR_EACH_BLOCK(column, patch.filtersX ? columns : 0) {
      weighBlock(samples + column, channels, xWeights, x.taps, true, flat);
      if (pass.flagsNonFinite) probe = probeRow(flat, min(BLOCK, columns - column), probe);
      writeRow(flat, min(BLOCK, columns - column), out, pass.to, at + column);
    }
  }
  if (isAnyMissing(probe, LANES)) *flag = 1;
}

// One sample at a time along one axis, for so few lines that most of a block would be idle.
kernel void convolveSingly(global const void* in, global void* out, ConvolutionPass pass,
                           global int* flag, int count, int inner, AXIS_PARAMETERS(y)) {
  FOR_EACH_VECTOR(i, count) {
    WORK sums[LANES] = {0};
    int column = i % inner, j = i / inner % y.outputSize, line = i / inner / y.outputSize;
#define WEIGH_SCALAR(T)                                                                   \
  ROLLED for (int tap = 0; tap < y.taps; ++tap) {                                         \
    const int source = sourceOf(first + tap, y.size, pass.boundary);                      \
    const WORK value = source < 0 ? yPad : ((global const T*)in)[start + source * inner]; \
    sum = ADD_PRODUCT(WEIGHTS_OF(y, j)[tap], value, sum);                                 \
  }
    ROLLED for (int lane = 0; lane < min(LANES, count - i); ++lane) {
      const int first = FIRST_TAP(y, j), start = line * y.size * inner + column;
      WORK sum = EMPTY_SUM;
      WITH_WORK_TYPE(pass.from, WEIGH_SCALAR)
      sums[lane] = sum;
      if (++column < inner) continue;
      column = 0;
      if (++j == y.outputSize) j = 0, ++line;
    }
    if (pass.flagsNonFinite && isAnyMissing(LOAD(sums), count - i)) *flag = 1;
    storeRounded(LOAD(sums), out, pass.to, i, count - i);
  }
}
