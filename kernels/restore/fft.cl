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

// A cell has PARTS of Complex. A work group takes LINES of them, at PITCH in local memory.
#define PARTS (FFT_WIDTH / LANES)
#define ITEM ((int)get_global_id(0) / PARTS)
#define PART ((int)get_global_id(0) % PARTS)
#if CPU
#define LINE 0
#define LINES 1
#define FOR_EACH_OF_GROUP(i, count) for (int i = 0; i < (count); ++i)
#define SYNCHRONISE()
#else
#define LINE ((int)get_local_id(0))
#define LINES ((int)get_local_size(0))
#define FOR_EACH_OF_GROUP(i, count) \
  for (int i = get_local_id(1); i < (count); i += (int)get_local_size(1))
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#define PITCH (LINES | 1)

INLINE Complex complexOf(V(float) re, V(float) im) {
  const Complex z = {re, im};
  return z;
}
INLINE Complex constantOf(float2 z) { return complexOf(z.x, z.y); }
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

// One stage, on runs of `span` samples. `radix` and `isWayBack` are constants.
INLINE void runStage(local Complex* line, int length, int span, global const float2* restrict turns,
                     int radix, bool isWayBack) {
  const int step = span / radix, runs = length / span;
  const float perStep = 1.0f / step;
  FOR_EACH_OF_GROUP(butterfly, length / radix) {
    const int run = (int)((butterfly + 0.5f) * perStep), phase = butterfly - run * step;
    local Complex* const first = line + (run * span + phase) * PITCH;
    Complex v[8];
#define TURN_ALL() \
  UNROLLED for (int k = 1; k < radix; ++k) v[k] = times(v[k], constantOf(turns[k * phase * runs]))
    UNROLLED for (int k = 0; k < radix; ++k) v[k] = first[k * step * PITCH];
    if (isWayBack && step > 1) TURN_ALL();
    if (radix == 2) dft2(v, v + 1);
    if (radix == 3) dft3(v, v + 1, v + 2);
    if (radix == 4) dft4(v, v + 1, v + 2, v + 3);
    if (radix == 5) dft5(v);
    if (radix == 6) dft6(v);
    if (radix == 8) dft8(v);
    if (!isWayBack && step > 1) TURN_ALL();
    UNROLLED for (int k = 0; k < radix; ++k) first[k * step * PITCH] = v[k];
  }
}

// Waits for the group before it starts, and after it ends.
INLINE void transform(local Complex* line, const FftAxis* axis, global const float2* table,
                      bool isWayBack) {
  int span = isWayBack ? 1 : axis->length;
  SYNCHRONISE();
  ROLLED for (int stage = 0; stage < axis->stages; ++stage) {
    const int radix = axis->radices[isWayBack ? axis->stages - 1 - stage : stage];
    if (isWayBack) span *= radix;
#define STAGE_OF(r) \
  case r: runStage(line, axis->length, span, table + axis->turns, r, isWayBack); break;
    switch (radix) { STAGE_OF(2) STAGE_OF(3) STAGE_OF(4) STAGE_OF(5) STAGE_OF(6) STAGE_OF(8) }
    if (!isWayBack) span /= radix;
    SYNCHRONISE();
  }
}

COLD void transformThere(local Complex* line, const FftAxis* axis, global const float2* table) {
  transform(line, axis, table, false);
}

COLD void transformBack(local Complex* line, const FftAxis* axis, global const float2* table) {
  transform(line, axis, table, true);
}

// An item is a row of a strip, in every plane.
kernel void transformAlongZ(global Complex* restrict spectrum, global const float2* restrict table,
                            FftBlock block, int firstStrip, int isWayBack, local Complex* room) {
  const int strip = firstStrip + ITEM / block.y.length, step = block.pitch * PARTS;
  global Complex* const first =
      spectrum + (strip * block.rows + ITEM % block.y.length) * PARTS + PART;
  local Complex* const line = room + LINE;
  _Pragma("unroll 4") FOR_EACH_OF_GROUP(z, block.z.length) {
    PREFETCH(&first[z * step + 2].re);
    PREFETCH(&first[z * step + 2].im);
    line[z * PITCH] = first[z * step];
  }
  if (isWayBack) {
    transformBack(line, &block.z, table);
  } else {
    transformThere(line, &block.z, table);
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
  _Pragma("unroll 4") FOR_EACH_OF_GROUP(i, block->x.length) {
    const int sample = i * LINES + LINE, strip = sample / FFT_WIDTH >> shift;
    const int column = sample % FFT_WIDTH, row = sample / FFT_WIDTH & (LINES - 1);
    global Complex* const cell = rows + (strip * block->rows + row) * PARTS + column;
    local Complex* const own = room + (strip * FFT_WIDTH + column) * PITCH + row;
    if (stores) *cell = *own;
    if (!stores) *own = *cell;
  }
}
#endif

// Ends the way there, multiplies by the PSF's frequency response, and starts the way back. An item
// is FFT_WIDTH rows. `response` holds them as local memory does.
kernel void filterAlongX(global Complex* restrict spectrum, global Complex* restrict response,
                         global const float2* restrict table, FftBlock block, int action,
                         local Complex* room) {
  global Complex* const rows = spectrum + ITEM * FFT_WIDTH * PARTS;
  local Complex* const line = room + LINE;
  response += ITEM * block.x.length * PARTS + PART;
  moveRows(rows, room, &block, false);
  transformThere(line, &block.x, table);
  if (action == SAVES_RESPONSE) {
    FOR_EACH_OF_GROUP(x, block.x.length) response[x * PARTS] = line[x * PITCH];
    return;
  }
  _Pragma("unroll 4") FOR_EACH_OF_GROUP(x, block.x.length) {
    const Complex factor = response[x * PARTS];
    line[x * PITCH] =
        conjugate(times(line[x * PITCH], action == CONVOLVES ? factor : conjugate(factor)));
  }
  transformBack(line, &block.x, table);
  moveRows(rows, room, &block, true);
}
