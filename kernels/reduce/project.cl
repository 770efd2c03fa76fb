// Reduces the middle axis of an array that is inner x length x outer. Non-finite samples are left
// out. MEASURE is one of the four below, and TOTAL the type that it accumulates in.

#define MAX 0
#define MIN 1
#define MEAN 2
#define SUM 3

DEFINE_LOAD(loadTotal, TOTAL)
DEFINE_STORE(storeTotal, TOTAL)

#if MEASURE >= MEAN
#define NOTHING 0
#elif IN_FLOATING
#define NOTHING (MEASURE == MAX ? -INFINITY : INFINITY)
#else
#define NOTHING (MEASURE == MAX ? IN_LOWEST : IN_HIGHEST)
#endif
#if MEASURE >= MEAN
#define COMBINED(total, value) ((total) + (value))
#else
#define COMBINED(total, value) (MEASURE == MAX ? GREATER(value, total) : LESSER(value, total))
#endif

// Only sums of floating samples need to know how many counted.
#define COUNTS (IN_FLOATING && MEASURE >= MEAN)

void take(V(IN) samples, V(TOTAL) * total, V(TOTAL) * counted) {
  const V(TOTAL) value = CONVERT(TOTAL, samples);
#if IN_FLOATING
  *total = IS_FINITE(value) ? COMBINED(*total, value) : *total;
  *counted = IS_FINITE(value) ? *counted + 1 : *counted;
#else
  *total = COMBINED(*total, value);
#endif
}

// Takes `count` vectors that are `step` apart, each with `left` samples or more.
INLINE void takeEach(global const IN* from, int step, int count, int left, V(TOTAL) * total,
                     V(TOTAL) * counted) {
  // With no branch between them, many loads are in flight at once.
  if (left >= LANES && step % LANES == 0 && IS_ALIGNED(IN, from)) {
    _Pragma("unroll 16") for (int i = 0; i < count; ++i) {
      take(loadInAligned(from + i * step), total, counted);
    }
  } else {
    for (int i = 0; i < count; ++i) take(loadIn(from + i * step, left), total, counted);
  }
}

// Takes `layers` more positions of the axis into the totals, in order. The grid is inner x outer.
kernel void projectAcross(global const IN* in, global TOTAL* totals, global TOTAL* counts, int from,
                          int at, int inner, int layers, int outer, int isFirst) {
  const int block = get_global_id(1);
  if (block >= outer) return;
  in += from + block * layers * inner;
  at += block * inner;
  // A CPU takes few layers at a time, so that it reads along rows.
  const int batch = CPU ? 8 : layers;
  for (int first = 0; first < layers; first += batch) {
    const bool isFresh = isFirst && first == 0;
    FOR_EACH_VECTOR(i, inner) {
      const int left = inner - i;
      V(TOTAL) total = isFresh ? SPLAT(TOTAL, NOTHING) : loadTotal(totals + at + i, left);
      V(TOTAL) counted = isFresh || !COUNTS ? SPLAT(TOTAL, 0) : loadTotal(counts + at + i, left);
      takeEach(in + first * inner + i, inner, min(batch, layers - first), left, &total, &counted);
      storeTotal(total, totals + at + i, left);
      if (COUNTS) storeTotal(counted, counts + at + i, left);
    }
  }
}

// Along the fastest axis, every device keeps the same STRANDS partial totals, so that sums agree.
// They are the lanes of one work item on a CPU, and are spread over several on a GPU.
kernel void projectAlong(global const IN* in, global TOTAL* totals, global TOTAL* counts, int at,
                         int length, int rows) {
  local TOTAL strands[2][ROWS_IN_GROUP][STRANDS];
  const int member = get_local_id(0);
  for (int turn = 0; turn < (CPU ? ROWS_IN_GROUP : 1); ++turn) {
    const int slot = turn + get_global_id(1);
    const int row = get_group_id(0) * ROWS_IN_GROUP + slot;
    V(TOTAL) total = SPLAT(TOTAL, NOTHING);
    V(TOTAL) counted = 0;
    const int whole = length / STRANDS * STRANDS;
    if (row < rows) {
      takeEach(in + row * length + member * LANES, STRANDS, length / STRANDS, LANES, &total,
               &counted);
    }
    STORE(total, &strands[0][slot][member * LANES]);
    if (COUNTS) STORE(counted, &strands[1][slot][member * LANES]);
#if !CPU
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (member != 0 || row >= rows) continue;
    TOTAL result = NOTHING;
    TOTAL finite = 0;
    for (int strand = 0; strand < STRANDS; ++strand) {
      result = COMBINED(result, strands[0][slot][strand]);
      if (COUNTS) finite += strands[1][slot][strand];
    }
    for (int i = whole; i < length; ++i) {
      const TOTAL value = in[row * length + i];
      if (IN_FLOATING && !IS_FINITE(value)) continue;
      result = COMBINED(result, value);
      finite += 1;
    }
    totals[at + row] = result;
    if (COUNTS) counts[at + row] = finite;
  }
}

// Writes every `measures`th sample of the output.
kernel void finishProjection(global const TOTAL* totals, global const TOTAL* counts, int count,
                             long length, global OUT* out, int measures, int measure,
                             global CastFlags* flags) {
  V(int) wrapped = 0;
  FOR_EACH_VECTOR(i, count) {
    const V(TOTAL) total = loadTotal(totals + i, count - i);
#if MEASURE >= MEAN
    const V(TOTAL) counted = COUNTS ? loadTotal(counts + i, count - i) : SPLAT(TOTAL, length);
    const V(TOTAL) value = MEASURE == MEAN ? total / counted : total;
    const V(OUT) result = truncatedNoting(counted > 0 ? value : SPLAT(TOTAL, QUIET_NAN), &wrapped);
#elif IN_FLOATING
    const V(OUT) result =
        truncatedNoting(IS_FINITE(total) ? total + 0 : SPLAT(TOTAL, QUIET_NAN), &wrapped);
#else
    wrapped |= CONVERT(int, keepWrapped(total, SPLAT(IN, 0)) != SPLAT(IN, 0));
    const V(OUT) result = CONVERT(OUT, total);
#endif
    OUT lanes[LANES];
    STORE(result, lanes);
    for (int lane = 0; lane < min(LANES, count - i); ++lane) {
      out[(i + lane) * measures + measure] = lanes[lane];
    }
  }
  if (!OUT_FLOATING && ANY(wrapped != 0)) flags->wrapped = 1;
}
