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
  const V(WORK) value = (row[0] * red + row[1] * green + row[2] * blue) / 1000;
#if OUT_FLOATING
  const V(WORK) above = GREATER(SPLAT(WORK, 0), value);
  return rounded(LESSER(SPLAT(WORK, 1), above));
#else
  return rounded(value);
#endif
}

// Tones `count` pixels, at most one for each lane.
INLINE void tonePixels(global const IN* in, global OUT* out, int first, int count, int step,
                       const Matrix* matrix) {
  IN given[CHANNELS][LANES] = {{0}};
  UNROLLED for (int lane = 0; lane < count; ++lane) {
    UNROLLED for (int channel = 0; channel < CHANNELS; ++channel) {
      given[channel][lane] = in[firstSample(first + lane, CHANNELS, step) + channel * step];
    }
  }
  const V(WORK) red = CONVERT(WORK, LOAD(given[0]));
  const V(WORK) green = CONVERT(WORK, LOAD(given[CHANNELS < 3 ? 0 : 1]));
  const V(WORK) blue = CONVERT(WORK, LOAD(given[CHANNELS < 3 ? 0 : 2]));
  OUT toned[4][LANES];
  UNROLLED for (int channel = 0; channel < 3; ++channel) {
    STORE(tone(matrix->rows[channel], red, green, blue), toned[channel]);
  }
  STORE(LOAD(given[CHANNELS - 1]), toned[3]);
  UNROLLED for (int lane = 0; lane < count; ++lane) {
    UNROLLED for (int channel = 0; channel < OUT_CHANNELS; ++channel) {
      out[firstSample(first + lane, OUT_CHANNELS, step) + channel * step] = toned[channel][lane];
    }
  }
}

kernel void sepia(global const IN* in, global OUT* out, int pixels, int givenStep, Matrix matrix) {
  const int step = INTERLEAVED ? 1 : givenStep;
  FOR_EACH_VECTOR(i, pixels) {
    // A constant count lets the compiler turn the loops over lanes into shuffles.
    if (pixels - i >= LANES) {
      tonePixels(in, out, i, LANES, step, &matrix);
    } else {
      tonePixels(in, out, i, pixels - i, step, &matrix);
    }
  }
}
