// Pixels have CHANNELS samples, `step` apart: grey or RGB, then alpha if the number is even.

#define ALPHA (CHANNELS % 2 == 0)
#define OUT_CHANNELS (3 + ALPHA)

// In thousandths, so that at full strength the sums of integer samples are exact.
typedef struct {
  WORK rows[3][3];
} Matrix;

int firstSample(int pixel, int channels, int step) {
  return INTERLEAVED ? pixel * channels : pixel / step * step * channels + pixel % step;
}

V(OUT) tone(const WORK row[3], V(WORK) red, V(WORK) green, V(WORK) blue) {
  const V(WORK) sum = row[0] * red + row[1] * green + row[2] * blue;
#if OUT_FLOATING
  const V(WORK) above = GREATER(SPLAT(WORK, 0), sum / 1000);
  return rounded(LESSER(SPLAT(WORK, 1), above));
#else
  // Never negative or NaN, so this rounds it.
  const V(WORK) value = QUOTIENT(sum, SPLAT(WORK, 1000), SPLAT(WORK, (WORK)1 / 1000));
  const V(int) nearest = CONVERT(int, value + (WORK)0.5f);
  return CONVERT(OUT, LESSER(nearest, SPLAT(int, OUT_HIGHEST)));
#endif
}

// One pixel for each lane, toned in place.
INLINE void toneLanes(IN lanes[4][LANES], const Matrix* matrix) {
  const V(WORK) red = CONVERT(WORK, LOAD(lanes[0]));
  const V(WORK) green = CONVERT(WORK, LOAD(lanes[CHANNELS < 3 ? 0 : 1]));
  const V(WORK) blue = CONVERT(WORK, LOAD(lanes[CHANNELS < 3 ? 0 : 2]));
  STORE(LOAD(lanes[CHANNELS - 1]), lanes[3]);
  UNROLLED for (int channel = 0; channel < 3; ++channel) {
    STORE(tone(matrix->rows[channel], red, green, blue), lanes[channel]);
  }
}

// Constant bounds keep the lanes in registers.
#define FOR_EACH_SAMPLE(count, channels) \
  UNROLLED FOR_EACH_LANE(lane)           \
  UNROLLED for (int channel = 0; channel < channels; ++channel) if (lane < count)

// Tones `count` pixels, wherever their samples lie.
INLINE void tonePixels(global const IN* in, global OUT* out, int first, int count, int step,
                       const Matrix* matrix) {
  IN lanes[4][LANES] = {{0}};
  FOR_EACH_SAMPLE(count, CHANNELS) {
    lanes[channel][lane] = in[firstSample(first + lane, CHANNELS, step) + channel * step];
  }
  toneLanes(lanes, matrix);
  FOR_EACH_SAMPLE(count, OUT_CHANNELS) {
    out[firstSample(first + lane, OUT_CHANNELS, step) + channel * step] = lanes[channel][lane];
  }
}

typedef BLOCK_OF(IN, (LANES * CHANNELS)) Given;
typedef BLOCK_OF(OUT, (LANES * OUT_CHANNELS)) Toned;

INLINE Toned toneBlock(Given given, const Matrix* matrix) {
  IN lanes[4][LANES];
  FOR_EACH_SAMPLE(LANES, CHANNELS) {
    lanes[channel][lane] = given.samples[lane * CHANNELS + channel];
  }
  toneLanes(lanes, matrix);
  Toned toned;
  FOR_EACH_SAMPLE(LANES, OUT_CHANNELS) {
    toned.samples[lane * OUT_CHANNELS + channel] = lanes[channel][lane];
  }
  return toned;
}

kernel void sepia(global const IN* in, global OUT* out, int pixels, int givenStep, Matrix matrix) {
  const int step = INTERLEAVED ? 1 : givenStep;
  FOR_EACH_VECTOR(i, pixels) {
    if (pixels - i < LANES) {
      tonePixels(in, out, i, pixels - i, step, &matrix);
    } else if (CPU || !INTERLEAVED) {
      // A constant count lets the compiler turn the loops over lanes into shuffles.
      tonePixels(in, out, i, LANES, step, &matrix);
    } else {
      ((global Toned*)out)[i / LANES] = toneBlock(((global const Given*)in)[i / LANES], &matrix);
    }
  }
}
