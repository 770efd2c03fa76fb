// `count` equal parts of [low, high]. The host sets DIVIDES when that is too wide or too narrow for
// the reciprocal of its width to serve.
typedef struct {
  double low, high, count, reciprocal;
} Levels;

// unu's rule, in its order of operations: which part holds each value. NaN falls in the first.
V(double) levelOf(V(double) value, Levels levels) {
  const V(double) scaled = levels.count * (value - levels.low), width = levels.high - levels.low;
  const V(double) level =
      DIVIDES ? scaled / width : QUOTIENT(scaled, width, SPLAT(double, levels.reciprocal));
  const V(double) inside = value >= levels.high ? SPLAT(double, levels.count) : level;
  const V(double) result = LESSER(inside, SPLAT(double, levels.count - 1));
  return (value >= levels.low) & (SPLAT(double, levels.low) != levels.high) ? result
                                                                            : SPLAT(double, 0);
}

#ifdef OUT
// Raises the position within [low, high] to `power`, and reverses it if that is negative.
V(double) withGamma(V(double) value, double low, double high, double power) {
  const V(double) position = (value - low) / (high - low);
  const V(double) above = GREATER(SPLAT(double, 0), position);
  const V(double) curved = raised(LESSER(SPLAT(double, 1), above), SPLAT(double, fabs(power)));
  return power < 0 ? (low - high) * curved + high : (high - low) * curved + low;
}

kernel void quantize(global const IN* in, global OUT* out, int count, Levels levels, double power) {
  FOR_EACH_VECTOR(i, count) {
    V(double) value = CONVERT(double, loadIn(in + i, count - i));
#if GAMMA
    value = withGamma(value, levels.low, levels.high, power);
#endif
    const V(double) level = levelOf(value, levels);
#if OUT_BITS < 32
    storeOut(CONVERT(OUT, CONVERT(int, level)), out + i, count - i);
#else
    storeOut(CONVERT(OUT, level), out + i, count - i);
#endif
  }
}
#else
// Counts finite values into `rows` histograms, which the host adds up. A CPU's work item has a row
// to itself. Each row has one more bin, for what does not count.
kernel void histogram(global const IN* in, int count, global uint* counts, int rows,
                      Levels levels) {
  const int bins = levels.count;
  global uint* row = counts + get_group_id(0) % rows * (bins + 1);
  FOR_EACH_SHARED(i, count) {
    const V(double) value = CONVERT(double, loadIn(in + i, count - i));
    int bin[LANES];
    STORE(CONVERT(int, IS_FINITE(value) ? levelOf(value, levels) : SPLAT(double, bins)), bin);
    for (int lane = 0; lane < min(LANES, count - i); ++lane) {
#if CPU
      ++row[bin[lane]];
#else
      atomic_inc(row + bin[lane]);
#endif
    }
  }
}
#endif
