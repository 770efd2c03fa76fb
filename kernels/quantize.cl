// The bits of a / b, at much less cost when b is the same for all: Markstein's correction of a
// product with the reciprocal. It holds only far from overflow and underflow.
V(double) quotient(V(double) a, double b) {
  if (!(b > 1e-100 && b < 1e100)) return a / b;
  const V(double) reciprocal = 1 / b;
  const V(double) near = a * reciprocal;
  return fma(fma(-near, SPLAT(double, b), a), reciprocal, near);
}

// unu's rule, in its order of operations: which of `levels` equal parts of [low, high] holds each
// value. NaN falls in the first.
V(double) levelOf(V(double) value, double low, double high, double levels) {
  const V(double) level = quotient(levels * (value - low), high - low);
  const V(double) inside = value >= high ? SPLAT(double, levels) : level;
  const V(double) result = LESSER(inside, SPLAT(double, levels - 1));
  return (value >= low) & (SPLAT(double, low) != high) ? result : SPLAT(double, 0);
}

#ifdef OUT
// Raises the position within [low, high] to `power`, and reverses it if that is negative.
V(double) withGamma(V(double) value, double low, double high, double power) {
  const V(double) position = (value - low) / (high - low);
  const V(double) above = GREATER(SPLAT(double, 0), position);
  const V(double) curved = raised(LESSER(SPLAT(double, 1), above), SPLAT(double, fabs(power)));
  return power < 0 ? (low - high) * curved + high : (high - low) * curved + low;
}

kernel void quantize(global const IN* in, global OUT* out, int count, double low, double high,
                     double power) {
  FOR_EACH_VECTOR(i, count) {
    V(double) value = CONVERT(double, loadIn(in + i, count - i));
#if GAMMA
    value = withGamma(value, low, high, power);
#endif
    const V(double) level = levelOf(value, low, high, OUT_HIGHEST + 1.0);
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
kernel void histogram(global const IN* in, int count, global uint* counts, int rows, int bins,
                      double low, double high) {
  global uint* row = counts + get_group_id(0) % rows * (bins + 1);
  FOR_EACH_SHARED(i, count) {
    const V(double) value = CONVERT(double, loadIn(in + i, count - i));
    int bin[LANES];
    STORE(CONVERT(int, IS_FINITE(value) ? levelOf(value, low, high, bins) : SPLAT(double, bins)),
          bin);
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
