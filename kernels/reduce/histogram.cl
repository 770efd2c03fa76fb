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
