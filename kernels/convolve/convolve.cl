// Separable convolution and resampling, from IN to OUT by way of WORK. Both kernels take the axes
// slowest first and the taps in order, so they give the same bytes.

#include "kernels/convolve/convolve.h"

long firstTap(TapLine line, global const long* first, long j) {
  return line.isUniform ? j + first[0] : first[j];
}

WORK weightOf(TapLine line, global const WORK* weights, long j, int tap) {
  return weights[line.isUniform ? tap : tap * line.made + j];
}

#ifndef TAPS_X

// One axis of any array, with `inner` samples from one position to the next. Planes are
// counted on through all slower axes.
kernel void convolveAxis(global const IN* in, global OUT* out, int count, int inner, int boundary,
                         TapLine line, global const long* first, global const WORK* weights,
                         WORK pad) {
  FOR_EACH_VECTOR(i, count) {
    if (LANES > 1 && i % inner + LANES <= inner) {
      // All lanes lie in one plane, and so share their taps.
      const long j = i / inner % line.made, base = i / inner / line.made * line.size;
      const long start = firstTap(line, first, j);
      V(WORK) sum = -0.0f;
      for (int tap = 0; tap < line.taps; ++tap) {
        const long source = sourceOf(start + tap, line.size, boundary);
        const V(WORK) value =
            source < 0 ? SPLAT(WORK, pad)
                       : CONVERT(WORK, LOAD(in + (int)(base + source) * inner + i % inner));
        sum = fma(SPLAT(WORK, weightOf(line, weights, j, tap)), value, sum);
      }
      storeOut(rounded(sum), out + i, LANES);
      continue;
    }
    WORK sums[LANES] = {0};
    for (int lane = 0; lane < min(LANES, count - i); ++lane) {
      const long plane = (i + lane) / inner;
      const long j = plane % line.made;
      const long base = plane / line.made * line.size;
      const long start = firstTap(line, first, j);
      global const IN* column = in + (i + lane) % inner;
      WORK sum = -0.0f;
      for (int tap = 0; tap < line.taps; ++tap) {
        const long source = sourceOf(start + tap, line.size, boundary);
        const WORK value = source < 0 ? pad : column[(int)(base + source) * inner];
        sum = fma(weightOf(line, weights, j, tap), value, sum);
      }
      sums[lane] = sum;
    }
    storeOut(rounded(LOAD(sums)), out + i, count - i);
  }
}

#else

// Three axes at once. A work group makes one patch of a plane: along z from the input into local
// memory, along y within that, and along x into the output. Rows have `channels` interleaved, and
// columns count samples, not pixels.

#if CPU
#define TEAM_X 1
#define TEAM_Y 1
#define MEMBER(dimension) 0
#define WAIT_FOR_TEAM()
#else
#define TEAM_X ((int)get_local_size(0))
#define TEAM_Y ((int)get_local_size(1))
#define MEMBER(dimension) ((int)get_local_id(dimension))
#define WAIT_FOR_TEAM() barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define FOR_EACH_ROW(row, count) for (int row = MEMBER(1); row < (count); row += TEAM_Y)

// The last vector steps back to overlap its neighbour, so no lane is ever past the end.
#define FOR_EACH_COLUMN(x, begin, end)                                                      \
  for (int next = (begin) + MEMBER(0) * LANES, x; x = min(next, (end)-LANES), next < (end); \
       next += TEAM_X * LANES)

// Sets `sum` to the weighted sum over `tap`.
#define WEIGH(sum, taps, weight, value) \
  V(WORK) sum = -0.0f;                  \
  _Pragma("unroll 16") for (int tap = 0; tap < (taps); ++tap) sum = fma(weight, value, sum)

INLINE V(WORK) gather(SCATTERED local const WORK* row, V(int) columns) {
  int column[LANES];
  WORK lanes[LANES];
  STORE(columns, column);
  UNROLLED FOR_EACH_LANE(lane) lanes[lane] = row[column[lane]];
  return LOAD(lanes);
}

#if HALVES_X
// Every second value. Two loads and a shuffle cost much less than a gather.
#define ALTERNATE(from) ((V(WORK))(LOAD(from).even, LOAD((from) + LANES - 1).odd))
#endif

kernel void convolvePatches(global const IN* in, global OUT* out, int boundary, int channels,
                            global const GroupSpan* xSpans, global const GroupSpan* ySpans,
                            int pitch, local WORK* afterZ, local WORK* afterY, TapLine zLine,
                            global const long* zFirst, global const WORK* zWeights, WORK zPad,
                            TapLine yLine, global const long* yFirst, global const WORK* yWeights,
                            WORK yPad, TapLine xLine, global const long* xFirst,
                            global const WORK* xWeights, WORK xPad) {
  const GroupSpan xSpan = xSpans[get_group_id(1)];
  const GroupSpan ySpan = ySpans[get_group_id(2)];
  const int width = xLine.size;
  const int insideBegin = max(xSpan.readBegin, 0);
  const int insideEnd = min(xSpan.readEnd, width);
  const int before = insideBegin - xSpan.readBegin;
  const int outside = before + xSpan.readEnd - insideEnd;
  const int madeRows = ySpan.madeEnd - ySpan.madeBegin;
  const int plane = get_group_id(0);
  afterZ -= xSpan.readBegin;
  afterY -= xSpan.readBegin;

  const long z = plane % zLine.made;
  const long base = plane / zLine.made * zLine.size;
  int planeAt[TAPS_Z];
  WORK zWeight[TAPS_Z];
  for (int tap = 0; tap < TAPS_Z; ++tap) {
    const long source = sourceOf(firstTap(zLine, zFirst, z) + tap, zLine.size, boundary);
    planeAt[tap] = source < 0 ? -1 : (int)(base + source) * (int)yLine.size * width;
    zWeight[tap] = weightOf(zLine, zWeights, z, tap);
  }

  FOR_EACH_ROW(row, ySpan.readEnd - ySpan.readBegin) {
    const int y = sourceOf(ySpan.readBegin + row, yLine.size, boundary);
    global const IN* samples = in + max(y, 0) * width;
    FOR_EACH_COLUMN(x, insideBegin, insideEnd) {
      WEIGH(sum, TAPS_Z, SPLAT(WORK, zWeight[tap]),
            PADS && planeAt[tap] < 0 ? SPLAT(WORK, zPad)
                                     : CONVERT(WORK, LOAD(samples + planeAt[tap] + x)));
      STORE(PADS && y < 0 ? SPLAT(WORK, yPad) : sum, afterZ + row * pitch + x);
    }
  }
  WAIT_FOR_TEAM();

  FOR_EACH_ROW(row, madeRows) {
    const int y = ySpan.madeBegin + row;
    local const WORK* top = afterZ + ((int)firstTap(yLine, yFirst, y) - ySpan.readBegin) * pitch;
    WORK yWeight[TAPS_Y];
    for (int tap = 0; tap < TAPS_Y; ++tap) yWeight[tap] = weightOf(yLine, yWeights, y, tap);
    FOR_EACH_COLUMN(x, insideBegin, insideEnd) {
      WEIGH(sum, TAPS_Y, SPLAT(WORK, yWeight[tap]), LOAD(top + tap * pitch + x));
      STORE(sum, afterY + row * pitch + x);
    }
  }
  WAIT_FOR_TEAM();

  for (int i = MEMBER(0); i < outside; i += TEAM_X) {
    const int x = i < before ? xSpan.readBegin + i : insideEnd + i - before;
    const int channel = (x % channels + channels) % channels;
    const int source = sourceOf((x - channel) / channels, width / channels, boundary);
    FOR_EACH_ROW(row, madeRows) {
      afterY[row * pitch + x] =
          source < 0 ? xPad : afterY[row * pitch + source * channels + channel];
    }
  }
  WAIT_FOR_TEAM();

#if UNIFORM_X
  WORK xWeight[TAPS_X];
  for (int tap = 0; tap < TAPS_X; ++tap) xWeight[tap] = xWeights[tap];
  const int shift = xFirst[0];
#endif
  FOR_EACH_ROW(row, madeRows) {
    local const WORK* samples = afterY + row * pitch;
    global OUT* to = out + (plane * (int)yLine.made + ySpan.madeBegin + row) * (int)xLine.made;
    FOR_EACH_COLUMN(x, xSpan.madeBegin, xSpan.madeEnd) {
#if UNIFORM_X
      WEIGH(sum, TAPS_X, SPLAT(WORK, xWeight[tap]), LOAD(samples + x + shift + tap * channels));
#elif HALVES_X
      const int start = xFirst[x];
      WEIGH(sum, TAPS_X, LOAD(xWeights + tap * xLine.made + x), ALTERNATE(samples + start + tap));
#else
      const V(int) starts = CONVERT(int, LOAD(xFirst + x));
      WEIGH(sum, TAPS_X, LOAD(xWeights + tap * xLine.made + x),
            gather(samples + tap * channels, starts));
#endif
      STORE(rounded(sum), to + x);
    }
  }
}

#endif
