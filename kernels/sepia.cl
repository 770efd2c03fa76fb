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
  // Never negative or NaN, so it takes less than `rounded` does.
  const V(WORK) value = QUOTIENT(sum, SPLAT(WORK, 1000), SPLAT(WORK, (WORK)1 / 1000));
  const V(int) nearest = CONVERT(int, value + (WORK)0.5f);
  return CONVERT(OUT, LESSER(nearest, SPLAT(int, OUT_HIGHEST)));
#endif
}

typedef BLOCK_OF(IN, LANES* CHANNELS) Given;
typedef BLOCK_OF(OUT, LANES* OUT_CHANNELS) Toned;

INLINE V(WORK) channelOf(const Given* given, int channel) {
  IN lanes[LANES];
  UNROLLED FOR_EACH_LANE(lane) lanes[lane] = given->samples[lane * CHANNELS + channel];
  return CONVERT(WORK, LOAD(lanes));
}

// One pixel for each lane.
INLINE Toned tonePixels(const Given* given, const Matrix* matrix) {
  const V(WORK) red = channelOf(given, 0);
  const V(WORK) green = channelOf(given, CHANNELS < 3 ? 0 : 1);
  const V(WORK) blue = channelOf(given, CHANNELS < 3 ? 0 : 2);
  Toned toned;
  UNROLLED for (int channel = 0; channel < 3; ++channel) {
    OUT lanes[LANES];
    STORE(tone(matrix->rows[channel], red, green, blue), lanes);
    UNROLLED FOR_EACH_LANE(lane) toned.samples[lane * OUT_CHANNELS + channel] = lanes[lane];
  }
#if ALPHA
  UNROLLED FOR_EACH_LANE(lane) {
    toned.samples[lane * 4 + 3] = given->samples[lane * CHANNELS + CHANNELS - 1];
  }
#endif
  return toned;
}

// Tones `count` pixels wherever their samples lie.
INLINE void toneScattered(global const IN* in, global OUT* out, int first, int count, int step,
                          const Matrix* matrix) {
  Given given = {{0}};
  UNROLLED for (int i = 0; i < LANES * CHANNELS; ++i) {
    if (i / CHANNELS >= count) break;
    given.samples[i] = in[firstSample(first + i / CHANNELS, CHANNELS, step) + i % CHANNELS * step];
  }
  const Toned toned = tonePixels(&given, matrix);
  UNROLLED for (int i = 0; i < LANES * OUT_CHANNELS; ++i) {
    if (i / OUT_CHANNELS >= count) break;
    out[firstSample(first + i / OUT_CHANNELS, OUT_CHANNELS, step) + i % OUT_CHANNELS * step] =
        toned.samples[i];
  }
}

kernel void sepia(global const IN* in, global OUT* out, int pixels, int givenStep, Matrix matrix) {
  const int step = INTERLEAVED ? 1 : givenStep;
  FOR_EACH_VECTOR(i, pixels) {
    if (pixels - i < LANES) {
      toneScattered(in, out, i, pixels - i, step, &matrix);
    } else if (CPU || !INTERLEAVED) {
      // A constant count lets the compiler turn the loops over lanes into shuffles.
      toneScattered(in, out, i, LANES, step, &matrix);
    } else {
      const Given given = ((global const Given*)in)[i / LANES];
      ((global Toned*)out)[i / LANES] = tonePixels(&given, &matrix);
    }
  }
}
