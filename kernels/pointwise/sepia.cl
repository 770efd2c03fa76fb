// Pixels have `channels` samples, `step` apart: grey or RGB, then alpha if the number is even.

#define MADE_OF(channels) (4 - (channels) % 2)

// In thousandths, so that at full strength the sums of integer samples are exact.
typedef struct {
  WORK rows[3][3];
} Matrix;

INLINE V(IN) tone(const WORK row[3], V(WORK) red, V(WORK) green, V(WORK) blue) {
  const V(WORK) sum = row[0] * red + row[1] * green + row[2] * blue;
#if IN_FLOATING
  const V(WORK) above = GREATER(SPLAT(WORK, 0), sum / 1000);
  return above == above ? LESSER(SPLAT(WORK, 1), above) : SPLAT(WORK, QUIET_NAN);
#else
  // Never negative or NaN, so this rounds it.
  const V(WORK) value = QUOTIENT(sum, SPLAT(WORK, 1000), SPLAT(WORK, (WORK)1 / 1000));
  const V(int) nearest = CONVERT(int, value + (WORK)0.5f);
  return CONVERT(IN, LESSER(nearest, SPLAT(int, IN_HIGHEST)));
#endif
}

// One pixel for each lane, toned in place.
INLINE void toneLanes(IN lanes[4][LANES], const Matrix* matrix) {
  const V(WORK) red = CONVERT(WORK, LOAD(lanes[0])), green = CONVERT(WORK, LOAD(lanes[1]));
  const V(WORK) blue = CONVERT(WORK, LOAD(lanes[2]));
  UNROLLED for (int channel = 0; channel < 3; ++channel) {
    STORE(tone(matrix->rows[channel], red, green, blue), lanes[channel]);
  }
}

// Which of a pixel's samples serves as red, green, blue or alpha.
#define SOURCE_OF(channel, channels) \
  ((channel) == 3 ? (channels)-1 : (channels) < 3 ? 0 : (channel))

// Tones `count` pixels, wherever their samples lie.
INLINE void tonePixels(global const IN* in, global IN* out, int first, int count, int channels,
                       int step, const Matrix* matrix) {
  IN lanes[4][LANES] = {{0}};
  int to[LANES];
  int block = first / step, place = first % step;
  ROLLED for (int lane = 0; lane < count; ++lane) {
    UNROLLED for (int channel = 0; channel < 4; ++channel) {
      lanes[channel][lane] = in[(block * channels + SOURCE_OF(channel, channels)) * step + place];
    }
    to[lane] = block * MADE_OF(channels) * step + place;
    if (++place == step) place = 0, ++block;
  }
  toneLanes(lanes, matrix);
  ROLLED for (int lane = 0; lane < count; ++lane) {
    UNROLLED for (int channel = 0; channel < 4; ++channel) {
      if (channel < MADE_OF(channels)) out[to[lane] + channel * step] = lanes[channel][lane];
    }
  }
}

// Constant bounds keep the lanes in registers, and let the compiler use shuffles.
#define FOR_EACH_SAMPLE(channels) \
  UNROLLED FOR_EACH_LANE(lane)    \
  UNROLLED for (int channel = 0; channel < channels; ++channel)

// For LANES pixels whose samples lie together. A GPU moves them as aligned blocks.
#define TONE_TOGETHER(channels)                                                 \
  {                                                                             \
    typedef BLOCK_OF(IN, (LANES * channels)) Given;                             \
    typedef BLOCK_OF(IN, (LANES * MADE_OF(channels))) Toned;                    \
    Given given;                                                                \
    Toned toned;                                                                \
    IN lanes[4][LANES];                                                         \
    if (!CPU) given = ((global const Given*)in)[i / LANES];                     \
    FOR_EACH_SAMPLE(MADE_OF(channels)) {                                        \
      const int at = lane * channels + SOURCE_OF(channel, channels);            \
      lanes[channel][lane] = CPU ? (in + i * channels)[at] : given.samples[at]; \
    }                                                                           \
    toneLanes(lanes, &matrix);                                                  \
    FOR_EACH_SAMPLE(MADE_OF(channels)) {                                        \
      const int at = lane * MADE_OF(channels) + channel;                        \
      toned.samples[at] = lanes[channel][lane];                                 \
      if (CPU) (out + i * MADE_OF(channels))[at] = lanes[channel][lane];        \
    }                                                                           \
    if (!CPU) ((global Toned*)out)[i / LANES] = toned;                          \
  }

kernel void sepia(global const IN* in, global IN* out, int pixels, int channels, int step,
                  Matrix matrix) {
  FOR_EACH_VECTOR(i, pixels) {
    switch (pixels - i < LANES || step != 1 ? 0 : channels) {
      case 1: TONE_TOGETHER(1) break;
      case 2: TONE_TOGETHER(2) break;
      case 3: TONE_TOGETHER(3) break;
      case 4: TONE_TOGETHER(4) break;
      default: tonePixels(in, out, i, min(LANES, pixels - i), channels, step, &matrix);
    }
  }
}
