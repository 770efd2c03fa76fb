// Sepia toning, by a 3 x 3 colour matrix. Pixels have `channels` samples, `step` apart: grey or
// RGB, then alpha if the number is even.

#define OUTPUT_CHANNELS(channels) (4 - (channels) % 2)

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

// A GPU keeps the lanes in registers only if their loop has constant bounds.
#if CPU
#define EACH_PIXEL(lane, count) ROLLED for (int lane = 0; lane < count; ++lane)
#else
#define EACH_PIXEL(lane, count) UNROLLED FOR_EACH_LANE(lane) if (lane < count)
#endif

// Tones `count` pixels, wherever their samples lie.
INLINE void tonePixels(global const IN* in, global IN* out, int first, int count, int channels,
                       int step, const Matrix* matrix) {
  IN lanes[4][LANES] = {{0}};
  int to[LANES];
  int block = first / step, place = first % step;
  EACH_PIXEL(lane, count) {
    UNROLLED for (int channel = 0; channel < 4; ++channel) {
      lanes[channel][lane] = in[(block * channels + SOURCE_OF(channel, channels)) * step + place];
    }
    to[lane] = block * OUTPUT_CHANNELS(channels) * step + place;
    if (++place == step) place = 0, ++block;
  }
  toneLanes(lanes, matrix);
  EACH_PIXEL(lane, count) {
    UNROLLED for (int channel = 0; channel < 4; ++channel) {
      if (channel < OUTPUT_CHANNELS(channels))
        out[to[lane] + channel * step] = lanes[channel][lane];
    }
  }
}

// Constant bounds keep the lanes in registers, and let the compiler use shuffles.
#define FOR_EACH_SAMPLE(channels) \
  UNROLLED FOR_EACH_LANE(lane)    \
  UNROLLED for (int channel = 0; channel < channels; ++channel)

// For LANES pixels whose samples lie together.
#define TONE_TOGETHER(channels, given, toned)                                         \
  {                                                                                   \
    IN lanes[4][LANES];                                                               \
    FOR_EACH_SAMPLE(OUTPUT_CHANNELS(channels)) {                                      \
      lanes[channel][lane] = (given)[lane * channels + SOURCE_OF(channel, channels)]; \
    }                                                                                 \
    toneLanes(lanes, matrix);                                                         \
    FOR_EACH_SAMPLE(OUTPUT_CHANNELS(channels)) {                                      \
      (toned)[lane * OUTPUT_CHANNELS(channels) + channel] = lanes[channel][lane];     \
    }                                                                                 \
  }

// A GPU moves those as aligned blocks.
#define DEFINE_SEPIA(channels)                                                              \
  typedef BLOCK_OF(IN, (LANES * channels)) Given##channels;                                 \
  typedef BLOCK_OF(IN, (LANES * OUTPUT_CHANNELS(channels))) Toned##channels;                \
  INLINE Toned##channels toneBlock##channels(Given##channels given, const Matrix* matrix) { \
    Toned##channels toned;                                                                  \
    TONE_TOGETHER(channels, given.samples, toned.samples)                                   \
    return toned;                                                                           \
  }                                                                                         \
  kernel void sepia##channels(global const IN* in, global IN* out, int pixels, int step,    \
                              Matrix given) {                                               \
    const Matrix* const matrix = &given;                                                    \
    FOR_EACH_VECTOR(i, pixels) {                                                            \
      if (pixels - i < LANES || step != 1) {                                                \
        tonePixels(in, out, i, min(LANES, pixels - i), channels, step, matrix);             \
      } else if (CPU) {                                                                     \
        TONE_TOGETHER(channels, in + i * channels, out + i * OUTPUT_CHANNELS(channels))     \
      } else {                                                                              \
        ((global Toned##channels*)out)[i / LANES] =                                         \
            toneBlock##channels(((global const Given##channels*)in)[i / LANES], matrix);    \
      }                                                                                     \
    }                                                                                       \
  }

DEFINE_SEPIA(1)
DEFINE_SEPIA(2)
DEFINE_SEPIA(3)
DEFINE_SEPIA(4)
