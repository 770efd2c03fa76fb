// Writes one channel of one image from its running totals. Rays that missed the volume get the
// value in `least`, or `background` if that is null.
kernel void finishPicture(global const float* values, global const float* counts, int totalsAt,
                          int pixels, int measure, global const int* least, float background,
                          global float* out, int outAt, int channels) {
  if (least) background = as_float(orderedBits(*least));
  if (least && !IS_FINITE(background)) background = 0;
  FOR_EACH_VECTOR(first, pixels) {
    ROLLED for (int pixel = first; pixel < min(first + LANES, pixels); ++pixel) {
      const float total = values[totalsAt + pixel];
      const float count = SUMS(measure) ? counts[totalsAt + pixel] : total > -INFINITY;
      float value = SIGN_OF(measure) * total;
      if (measure == MEAN) value /= count;
      const float result = count > 0 ? value + 0 : background;
      out[outAt + pixel * channels] = result == result ? result : QUIET_NAN;
    }
  }
}
