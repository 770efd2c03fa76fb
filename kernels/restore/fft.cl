// The FFT, for lengths with the factors 2, 3 and 5, and the convolution of real blocks by it.
//
// A work group transforms up to FFT_WIDTH lines side by side in local memory: they are the lanes of
// one work item on a CPU, and a GPU's work items share out lines and butterflies. The way there
// decimates in frequency and leaves the frequencies in digit-reversed order; the way back decimates
// in time and expects that order, so nothing is ever sorted. It takes and gives conjugates, and so
// uses the same butterflies.
//
// Half of a real block's rows are taken as imaginary parts, and each row is turned by a twist.
// Three complex transforms then diagonalise its convolution, which wraps round negated along y.

#include "kernels/restore/fft.h"

typedef struct __attribute__((aligned(8 * LANES))) {
  V(float) re, im;
} Complex;

// A cell has PARTS of Complex. A work group takes LINES of them, at PITCH in local memory, and has
// WORKERS for each line.
#define PARTS (FFT_WIDTH / LANES)
#define ITEM ((int)get_global_id(0) / PARTS)
#define PART ((int)get_global_id(0) % PARTS)
#if CPU
#define LINE 0
#define LINES 1
#define WORKER 0
#define WORKERS 1
#define BATCH 1
#define SYNCHRONISE()
#else
#define LINE ((int)get_local_id(0))
#define LINES ((int)get_local_size(0))
#define WORKER ((int)get_local_id(1))
#define WORKERS ((int)get_local_size(1))
#define BATCH 12
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#define PITCH (LINES | 1)

// Runs USE(i, sample) for each i of the work item, where sample is SOURCE(i) in global memory. A
// GPU waits for a batch of them at a time.
#define FOR_EACH_READ(count, SOURCE, USE)                               \
  for (int batch = WORKER; batch < (count); batch += BATCH * WORKERS) { \
    Complex samples[BATCH];                                             \
    FOR_EACH_OF_BATCH(k, i, BATCH, count) samples[k] = SOURCE(i);       \
    FOR_EACH_OF_BATCH(k, i, BATCH, count) USE(i, samples[k]);           \
  }
#define FOR_EACH_OF_BATCH(k, i, size, count) \
  UNROLLED for (int k = 0, i = batch; k < (size); ++k, i += WORKERS) if (i < (count))
#define FOR_EACH_OF_GROUP(i, count) for (int i = WORKER; i < (count); i += WORKERS)
#define INTO_LINE(i, sample) line[(i)*PITCH] = sample

INLINE Complex complexOf(V(float) re, V(float) im) {
  const Complex z = {re, im};
  return z;
}
INLINE Complex turnAt(global const float* table, int index) {
  if (CPU) return complexOf(table[2 * index], table[2 * index + 1]);
  const float2 turn = ((global const float2*)table)[index];
  return complexOf(turn.x, turn.y);
}
INLINE Complex conjugate(Complex z) { return complexOf(z.re, -z.im); }
INLINE Complex plus(Complex a, Complex b) { return complexOf(a.re + b.re, a.im + b.im); }
INLINE Complex minus(Complex a, Complex b) { return complexOf(a.re - b.re, a.im - b.im); }
INLINE Complex scaled(Complex z, float by) { return complexOf(z.re * by, z.im * by); }
INLINE Complex timesMinusI(Complex z) { return complexOf(z.im, -z.re); }
INLINE Complex times(Complex a, Complex b) {
  return complexOf(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}
INLINE Complex plusScaled(Complex a, Complex b, float by) {
  return complexOf(fma(b.re, SPLAT(float, by), a.re), fma(b.im, SPLAT(float, by), a.im));
}

INLINE void dft2(Complex* a, Complex* b) {
  const Complex sum = plus(*a, *b);
  *b = minus(*a, *b);
  *a = sum;
}

INLINE void dft3(Complex* a, Complex* b, Complex* c) {
  const Complex sum = plus(*b, *c), turned = timesMinusI(minus(*b, *c));
  const Complex middle = plusScaled(*a, sum, -0.5f);
  *a = plus(*a, sum);
  *b = plusScaled(middle, turned, 0.866025404f);
  *c = plusScaled(middle, turned, -0.866025404f);
}

INLINE void dft4(Complex* a, Complex* b, Complex* c, Complex* d) {
  const Complex even = plus(*a, *c), odd = plus(*b, *d);
  const Complex first = minus(*a, *c), second = timesMinusI(minus(*b, *d));
  *a = plus(even, odd);
  *b = plus(first, second);
  *c = minus(even, odd);
  *d = minus(first, second);
}

INLINE void dft5(Complex v[]) {
  const float cos1 = 0.309016994f, cos2 = -0.809016994f, sin1 = 0.951056516f, sin2 = 0.587785252f;
  dft2(v + 1, v + 4);
  dft2(v + 2, v + 3);
  const Complex near = plusScaled(plusScaled(v[0], v[1], cos1), v[2], cos2);
  const Complex far = plusScaled(plusScaled(v[0], v[1], cos2), v[2], cos1);
  const Complex nearTurn = timesMinusI(plusScaled(scaled(v[4], sin1), v[3], sin2));
  const Complex farTurn = timesMinusI(plusScaled(scaled(v[4], sin2), v[3], -sin1));
  v[0] = plus(v[0], plus(v[1], v[2]));
  v[1] = plus(near, nearTurn);
  v[4] = minus(near, nearTurn);
  v[2] = plus(far, farTurn);
  v[3] = minus(far, farTurn);
}

// By the prime factors, which need no turns between them.
INLINE void dft6(Complex v[]) {
  Complex a[3] = {v[0], v[2], v[4]}, b[3] = {v[3], v[5], v[1]};
  dft3(a, a + 1, a + 2);
  dft3(b, b + 1, b + 2);
  UNROLLED for (int k = 0; k < 6; ++k) v[k] =
      k % 2 ? minus(a[k % 3], b[k % 3]) : plus(a[k % 3], b[k % 3]);
}

INLINE void dft8(Complex v[]) {
  Complex even[4] = {v[0], v[2], v[4], v[6]}, odd[4] = {v[1], v[3], v[5], v[7]};
  dft4(even, even + 1, even + 2, even + 3);
  dft4(odd, odd + 1, odd + 2, odd + 3);
  odd[1] = plus(odd[1], timesMinusI(odd[1]));
  odd[2] = timesMinusI(odd[2]);
  odd[3] = minus(timesMinusI(odd[3]), odd[3]);
  UNROLLED for (int k = 0; k < 4; ++k) {
    v[k] = k % 2 ? plusScaled(even[k], odd[k], M_SQRT1_2_F) : plus(even[k], odd[k]);
    v[k + 4] = k % 2 ? plusScaled(even[k], odd[k], -M_SQRT1_2_F) : minus(even[k], odd[k]);
  }
}

// Cells that a CPU fetches into its cache while it transforms. They come in groups of FFT_WIDTH.
typedef struct {
  global const Complex* first;
  int step, groupStep, count;
} Ahead;

INLINE Ahead aheadOf(global const Complex* first, int step, int count) {
  const Ahead ahead = {first, step, FFT_WIDTH * step, count};
  return ahead;
}

INLINE void fetchAhead(Ahead ahead, int* done, int radix) {
  if (!CPU || *done >= ahead.count) return;
  FOR_EACH_BELOW(i, (radix + 2) / 3, 3) {
    const uint cell = (*done)++;
    const int place = cell / FFT_WIDTH * ahead.groupStep + cell % FFT_WIDTH * ahead.step;
    PREFETCH(&ahead.first[place].re);
    PREFETCH(&ahead.first[place].im);
  }
}

// Transforms `radix` samples that are `stride` apart. `radix` and both flags are constants.
INLINE void butterfly(local Complex* first, int stride, global const float* restrict turns,
                      int turn, int radix, bool turnsBefore, bool turnsAfter) {
  Complex v[8];
  FOR_EACH_BELOW(k, radix, 8) v[k] = first[k * stride];
  FOR_EACH_BELOW(k, radix, 8) if (k > 0 && turnsBefore) v[k] = times(v[k], turnAt(turns, k * turn));
  if (radix == 2) dft2(v, v + 1);
  if (radix == 3) dft3(v, v + 1, v + 2);
  if (radix == 4) dft4(v, v + 1, v + 2, v + 3);
  if (radix == 5) dft5(v);
  if (radix == 6) dft6(v);
  if (radix == 8) dft8(v);
  FOR_EACH_BELOW(k, radix, 8) if (k > 0 && turnsAfter) v[k] = times(v[k], turnAt(turns, k * turn));
  FOR_EACH_BELOW(k, radix, 8) first[k * stride] = v[k];
}

// One stage, on `runs` runs of `step` butterflies. `radix` and `isWayBack` are constants.
INLINE void runStage(local Complex* line, int runs, int step, global const float* restrict turns,
                     int radix, bool isWayBack, Ahead ahead, int* fetched) {
  const int span = radix * step;
  if (step == 1) {
    ROLLED FOR_EACH_OF_GROUP(run, runs) {
      fetchAhead(ahead, fetched, radix);
      butterfly(line + run * radix * PITCH, PITCH, turns, 0, radix, false, false);
    }
    return;
  }
#if CPU
  ROLLED for (int run = 0; run < runs; ++run) ROLLED for (int phase = 0; phase < step; ++phase) {
#else
  const float perStep = 1.0f / step;
  ROLLED FOR_EACH_OF_GROUP(number, runs * step) {
    const int run = (int)((number + 0.5f) * perStep), phase = number - run * step;
#endif
    fetchAhead(ahead, fetched, radix);
    butterfly(line + (run * span + phase) * PITCH, step * PITCH, turns, phase * runs, radix,
              isWayBack, !isWayBack);
  }
}

// Waits for the group before it starts, and after it ends.
INLINE void transform(local Complex* line, const FftAxis* axis, global const float* table,
                      bool isWayBack, Ahead ahead) {
  int fetched = 0;
  int runs = isWayBack ? axis->length : 1, step = isWayBack ? 1 : axis->length;
  SYNCHRONISE();
  ROLLED for (int i = 0; i < axis->stages; ++i) {
    const int radix = axis->radices >> 4 * (isWayBack ? axis->stages - 1 - i : i) & 15;
#define STAGE_OF(r)                                                                     \
  case r:                                                                               \
    if (isWayBack)                                                                      \
      runs /= r;                                                                        \
    else                                                                                \
      step /= r;                                                                        \
    runStage(line, runs, step, table + 2 * axis->turns, r, isWayBack, ahead, &fetched); \
    if (isWayBack)                                                                      \
      step *= r;                                                                        \
    else                                                                                \
      runs *= r;                                                                        \
    break;
    switch (radix) { STAGE_OF(2) STAGE_OF(3) STAGE_OF(4) STAGE_OF(5) STAGE_OF(6) STAGE_OF(8) }
    SYNCHRONISE();
  }
}

COLD void transformThere(local Complex* line, const FftAxis* axis, global const float* table,
                         Ahead ahead) {
  transform(line, axis, table, false, ahead);
}

COLD void transformBack(local Complex* line, const FftAxis* axis, global const float* table,
                        Ahead ahead) {
  transform(line, axis, table, true, ahead);
}

// An item is a row of a strip, in every plane.
kernel void transformAlongZ(global Complex* restrict spectrum, global const float* restrict table,
                            FftBlock block, int isWayBack, local Complex* room) {
  const int strip = ITEM / block.y.length, step = block.pitch * PARTS;
  global Complex* const first =
      spectrum + (strip * block.rows + ITEM % block.y.length) * PARTS + PART;
  local Complex* const line = room + LINE;
#define IN_PLANE(z) first[(z)*step]
  FOR_EACH_READ(block.z.length, IN_PLANE, INTO_LINE)
  const Ahead next = aheadOf(first + 1, step, block.z.length);
  if (isWayBack) {
    transformBack(line, &block.z, table, next);
  } else {
    transformThere(line, &block.z, table, next);
  }
  FOR_EACH_OF_GROUP(z, block.z.length) first[z * step] = line[z * PITCH];
}

// Moves an item's rows between the spectrum and local memory, where they become the lines.
#if CPU
INLINE void moveRows(global Complex* rows, local Complex* room, const FftBlock* block,
                     bool stores) {
  for (int x = 0; x < block->x.length; x += FFT_WIDTH, rows += block->rows) {
    ROLLED for (int part = 0; part < 2; ++part) {
      global float16* const cells = (global float16*)rows + part;
      local float16* const columns = (local float16*)(room + x) + part;
      float16 square[LANES];
      UNROLLED FOR_EACH_LANE(i) square[i] = stores ? columns[2 * i] : cells[2 * i];
      TRANSPOSE(float, square);
      UNROLLED FOR_EACH_LANE(i) {
        if (stores) cells[2 * i] = square[i];
        if (!stores) columns[2 * i] = square[i];
      }
    }
  }
}
#else
INLINE void moveRows(global Complex* rows, local Complex* room, const FftBlock* block,
                     bool stores) {
  const int shift = 31 - clz((uint)LINES);
  rows += (PART - LINE) * PARTS;
  // Neighbouring work items take neighbouring columns of a cell.
#define COLUMN(i) (((uint)(i)*LINES + LINE) % FFT_WIDTH)
#define CELL(i) (((uint)(i)*LINES + LINE) / FFT_WIDTH)
#define IN_SPECTRUM(i) \
  rows[((CELL(i) >> shift) * block->rows + (CELL(i) & (LINES - 1))) * PARTS + COLUMN(i)]
#define IN_ROOM(i) \
  room[((CELL(i) >> shift) * FFT_WIDTH + COLUMN(i)) * PITCH + (CELL(i) & (LINES - 1))]
#define INTO_ROOM(i, sample) IN_ROOM(i) = sample
  if (stores) {
    FOR_EACH_OF_GROUP(i, block->x.length) IN_SPECTRUM(i) = IN_ROOM(i);
  } else {
    FOR_EACH_READ(block->x.length, IN_SPECTRUM, INTO_ROOM)
  }
}
#endif

// Ends the way there, multiplies by the PSF's frequency response, and starts the way back. An item
// is FFT_WIDTH rows. `response` holds them as local memory does.
kernel void filterAlongX(global Complex* restrict spectrum, global Complex* restrict response,
                         global const float* restrict table, FftBlock block, int action,
                         local Complex* room) {
  global Complex* const rows = spectrum + ITEM * FFT_WIDTH * PARTS;
  local Complex* const line = room + LINE;
  response += ITEM * block.x.length * PARTS + PART;
  moveRows(rows, room, &block, false);
  transformThere(line, &block.x, table, aheadOf(response, 1, block.x.length));
  if (action == SAVES_RESPONSE) {
    FOR_EACH_OF_GROUP(x, block.x.length) response[x * PARTS] = line[x * PITCH];
    return;
  }
#define RESPONSE_AT(x) response[(x)*PARTS]
#define MULTIPLY(x, factor) \
  INTO_LINE(x, conjugate(times(line[(x)*PITCH], action == CONVOLVES ? factor : conjugate(factor))))
  FOR_EACH_READ(block.x.length, RESPONSE_AT, MULTIPLY)
  const Ahead next = {rows + FFT_WIDTH, 1, block.rows, block.x.length};
  transformBack(line, &block.x, table, next);
  moveRows(rows, room, &block, true);
}
