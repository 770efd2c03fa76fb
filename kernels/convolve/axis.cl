// Separable convolution and resampling on a GPU: one launch for each axis, with eight sums in each
// work item. If all outputs have the same weights, those sums are neighbours on the axis, and share
// the samples that they read. Otherwise they lie in different lines, and share their weights.

#define FOR_ALL_LANES(lane) UNROLLED FOR_EACH_LANE(lane)

// `at` is -1 for padding.
INLINE void gather(global const void* in, int type, const int at[LANES], WORK pad,
                   WORK values[LANES]){
#define GATHER(T) \
  FOR_ALL_LANES(lane) values[lane] = at[lane] < 0 ? pad : (WORK)((global const T*)in)[at[lane]]
    WITH_WORK_TYPE(type, GATHER)}

INLINE
    void scatterRounded(V(WORK) values, global void* out, int type, int at, int step, int count) {
#define SCATTER(T, vector)                                                                 \
  {                                                                                        \
    T lanes[LANES];                                                                        \
    STORE(CONVERT(T, vector), lanes);                                                      \
    FOR_ALL_LANES(lane) if (lane < count)((global T*)out)[at + lane * step] = lanes[lane]; \
    return;                                                                                \
  }
  if (step == 1) return storeRounded(values, out, type, at, count);
  if (type <= UCHARS) SCATTER(uchar, roundedSmall(values, type))
  if (type <= USHORTS) SCATTER(ushort, roundedSmall(values, type))
  if (WORK_BITS == 32 || type == FLOATS) SCATTER(float, withOneNan(values))
  if (type == DOUBLES) SCATTER(WORK, withOneNan(values))
  const V(long) bits = castToInteger(nearestWhole(values), type, CLAMPS);
  if (type <= UINTS) SCATTER(int, bits)
  SCATTER(long, bits)
}

// Finds the buffer offsets of LANES positions of a line, from index `first`; -1 for padding.
INLINE void locate(int line, int first, int size, int inner, int boundary, int at[LANES]) {
  if (first >= 0 && first + LANES <= size) {
    FOR_ALL_LANES(lane) at[lane] = line + (first + lane) * inner;
    return;
  }
  FOR_ALL_LANES(lane) {
    const int source = sourceOf(first + lane, size, boundary);
    at[lane] = source < 0 ? -1 : line + source * inner;
  }
}

// Work items are numbered by column of a strip, then by output, strip and slower axes.
kernel void convolveUniform(global const void* restrict in, global void* restrict out,
                            ConvolutionPass pass, global int* flag, Strips strips,
                            AXIS_PARAMETERS(y)) {
  const uint item = get_global_id(0), runs = (y.outputSize - 1) / LANES + 1;
  const uint run = item / strips.width, strip = run / runs;
  const int j = run % runs * LANES, outer = strip / strips.strips;
  const int column = strip % strips.strips * strips.width + item % strips.width;
  if (column >= strips.inner || outer >= strips.outer) return;

  const int line = outer * y.size * strips.inner + column, first = j + yFirst[0];
  int at[LANES];
  WORK window[2 * LANES], sums[LANES];
  FOR_ALL_LANES(lane) sums[lane] = EMPTY_SUM, window[LANES + lane] = 0;
  ROLLED for (int tap = -LANES; tap < y.taps; tap += LANES) {
    FOR_ALL_LANES(lane) window[lane] = window[LANES + lane];
    locate(line, first + tap + LANES, y.size, strips.inner, pass.boundary, at);
    gather(in, pass.from, at, yPad, window + LANES);
    if (tap < 0) continue;
    FOR_ALL_LANES(k) {
      if (tap + k >= y.taps) continue;
      const WORK weight = yWeights[tap + k];
      FOR_ALL_LANES(lane) sums[lane] = ADD_PRODUCT(weight, window[k + lane], sums[lane]);
    }
  }
  if (pass.flagsNonFinite && isAnyMissing(LOAD(sums), y.outputSize - j)) *flag = 1;
  scatterRounded(LOAD(sums), out, pass.to, (outer * y.outputSize + j) * strips.inner + column,
                 strips.inner, y.outputSize - j);
}

kernel void convolveVarying(global const void* restrict in, global void* restrict out,
                            ConvolutionPass pass, global int* flag, Strips strips,
                            AXIS_PARAMETERS(y)) {
  const bool across = strips.spreadsAcross;
  const uint item = get_global_id(0), run = item / strips.width, strip = run / y.outputSize;
  const int j = run % y.outputSize, outer = strip / strips.strips * (across ? 1 : LANES);
  const int column =
      strip % strips.strips * strips.width * (across ? LANES : 1) + item % strips.width;
  if (column >= strips.inner || outer >= strips.outer) return;

  const int lines = across ? (strips.inner - column - 1) / strips.width + 1 : strips.outer - outer;
  const int first = yFirst[j];
  int starts[LANES];
  WORK sums[LANES];
  FOR_ALL_LANES(lane) {
    starts[lane] = outer * y.size * strips.inner + column +
                   min(lane, lines - 1) * (across ? strips.width : y.size * strips.inner);
    sums[lane] = EMPTY_SUM;
  }
#define WEIGH_LINES(T)                                                             \
  ROLLED for (int tap = 0; tap < y.taps; ++tap) {                                  \
    const int source = sourceOf(first + tap, y.size, pass.boundary);               \
    const WORK weight = yWeights[tap * y.outputSize + j];                          \
    global const T* samples = (global const T*)in + max(source, 0) * strips.inner; \
    FOR_ALL_LANES(lane) {                                                          \
      const WORK value = samples[starts[lane]];                                    \
      sums[lane] = ADD_PRODUCT(weight, source < 0 ? yPad : value, sums[lane]);     \
    }                                                                              \
  }
  WITH_WORK_TYPE(pass.from, WEIGH_LINES)
  if (pass.flagsNonFinite && isAnyMissing(LOAD(sums), lines)) *flag = 1;
  scatterRounded(LOAD(sums), out, pass.to, (outer * y.outputSize + j) * strips.inner + column,
                 across ? strips.width : y.outputSize * strips.inner, lines);
}
