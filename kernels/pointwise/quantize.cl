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
