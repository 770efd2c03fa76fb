// `project`: reduces the middle axis of an array of inner x length x outer, reading along rows
// whichever axis that is. NaN and infinity are left out. WORKS_BY says how the other samples are
// combined, in the type TOTAL. Picking keeps the greatest; a minimum first reverses their order.

#include "kernels/measure.h"
#include "kernels/reduce/project.h"

DEFINE_LOAD(loadTotal, TOTAL)
DEFINE_STORE(storeTotal, TOTAL)

#define SUMS (WORKS_BY != PICKING)
#define SQUARES (WORKS_BY == SQUARING)

#if WORKS_BY == PICKING
#define NOTHING LEAST_TOTAL
#define COMBINED(total, value) GREATER(value, total)
#elif WORKS_BY == FOLDING
#define NOTHING (job.measure == PRODUCT)
#define MAGNITUDE(value) GREATER(-(value), (value) + 0)
#define COMBINED(total, value)                         \
  (job.measure == PRODUCT ? (total) * (value)          \
   : job.measure == L1    ? (total) + MAGNITUDE(value) \
                          : GREATER(MAGNITUDE(value), total))
#else
#define NOTHING 0
#define COMBINED(total, value) ((total) + (value))
#endif

// ORDERED turns samples into what is combined, and back.
#if TOTAL_FLOATING
#define LEAST_TOTAL (-INFINITY)
#define WITH_TOTAL_TYPE WITH_WORK_TYPE
#define ORDERED(value, job) (SUMS ? (value) : (value) * (job.measure == MIN ? -1 : 1))
#else
#define LEAST_TOTAL LONG_MIN
#define WITH_TOTAL_TYPE WITH_INTEGER_TYPE
#define ORDERED(value, job) \
  ((value) ^ ((job.type == ULONGS ? LONG_MIN : 0) ^ (job.measure == MIN ? -1 : 0)))
#endif

// Only sums of floating samples need to know how many counted.
#define COUNTS(job) (SUMS && isFloating(job.type))

typedef struct {
  V(TOTAL) total, counted, squares;
} Accumulators;

// The buffers of running totals, one entry for each line. Those that the measure does not need are
// null.
#define TOTAL_BUFFERS global TOTAL *totals, global TOTAL *counts, global TOTAL *squares
#define EMPTY_ACCUMULATORS ((Accumulators){SPLAT(TOTAL, NOTHING), SPLAT(TOTAL, 0), SPLAT(TOTAL, 0)})

INLINE Accumulators loadAccumulators(ProjectArgs job, TOTAL_BUFFERS, int at, int left) {
  return (Accumulators){loadTotal(totals + at, left),
                        COUNTS(job) ? loadTotal(counts + at, left) : SPLAT(TOTAL, 0),
                        SQUARES ? loadTotal(squares + at, left) : SPLAT(TOTAL, 0)};
}

INLINE void storeAccumulators(Accumulators running, ProjectArgs job, TOTAL_BUFFERS, int at,
                              int left) {
  storeTotal(running.total, totals + at, left);
  if (COUNTS(job)) storeTotal(running.counted, counts + at, left);
  if (SQUARES) storeTotal(running.squares, squares + at, left);
}

INLINE void take(V(TOTAL) value, bool mayNotExist, ProjectArgs job, Accumulators* running) {
  if (mayNotExist) {
    running->total = IS_FINITE(value) ? COMBINED(running->total, value) : running->total;
    if (SUMS) running->counted = IS_FINITE(value) ? running->counted + 1 : running->counted;
    if (SQUARES)
      running->squares = IS_FINITE(value) ? running->squares + value * value : running->squares;
  } else {
    running->total = COMBINED(running->total, value);
    if (SQUARES) running->squares += value * value;
  }
}

// Takes `count` vectors that are `step` apart, each with `left` samples or more. With no branch
// between them, many loads are in flight at once.
INLINE void takeEach(global const void* in, ProjectArgs job, int at, int step, int count, int left,
                     Accumulators* running) {
  // Rows that are close are read one batch ahead, and others a little way along.
  const int ahead = step <= 2048 ? count * step : 16 * LANES;
#define TAKE(T, samples) take(ORDERED(CONVERT(TOTAL, samples), job), (T)0.5f != 0, job, running)
// Integers are compared as they are, which takes less than converting each.
#define IS_PICKED(T) (!SUMS && (T)0.5f == 0)
#define NOTE(T, loaded)                    \
  {                                        \
    const V(T) samples = loaded;           \
    least = LESSER(samples, least);        \
    greatest = GREATER(samples, greatest); \
    if (!IS_PICKED(T)) TAKE(T, samples);   \
  }
#define TAKE_EACH(T)                                                       \
  {                                                                        \
    global const T* const from = (global const T*)in + at;                 \
    V(T) least = (T)highestOf(job.type), greatest = (T)lowestOf(job.type); \
    if (left >= LANES && step % LANES == 0 && IS_ALIGNED(T, from)) {       \
      _Pragma("unroll 16") for (int i = 0; i < count; ++i)                 \
          NOTE(T, T##LoadAligned(from + i * step));                        \
    } else {                                                               \
      ROLLED for (int i = 0; i < count; ++i) {                             \
        PREFETCH(from + i * step + ahead);                                 \
        NOTE(T, LOAD_AS(T, from, i* step, left));                          \
      }                                                                    \
    }                                                                      \
    if (IS_PICKED(T)) TAKE(T, job.measure == MIN ? least : greatest);      \
  }
  WITH_TOTAL_TYPE(job.type, TAKE_EACH)
}

COLD V(TOTAL) loadOrdered(global const void* in, ProjectArgs job, int at, int left) {
#if TOTAL_FLOATING
  return ORDERED(loadWork(in, job.type, at, left), job);
#else
  return ORDERED(loadInteger(in, job.type, at, left), job);
#endif
}

// Takes `layers` more positions of the axis into the totals, in order. The grid is inner x outer.
kernel void projectAcross(global const void* in, ProjectArgs job, TOTAL_BUFFERS, int from, int at,
                          int inner, int layers, int outer, int isFirst) {
  const int block = get_global_id(1);
  if (block >= outer) return;
  from += block * layers * inner;
  at += block * inner;
  // A CPU takes few layers at a time, so that it reads along rows.
  const int batch = CPU ? 16 : layers;
  for (int first = 0; first < layers; first += batch) {
    const bool isFresh = isFirst && first == 0;
    FOR_EACH_VECTOR(i, inner) {
      const int left = inner - i;
      Accumulators running = EMPTY_ACCUMULATORS;
      if (!isFresh) running = loadAccumulators(job, totals, counts, squares, at + i, left);
      takeEach(in, job, from + first * inner + i, inner, min(batch, layers - first), left,
               &running);
      storeAccumulators(running, job, totals, counts, squares, at + i, left);
    }
  }
}

// For rows that are shorter than STRANDS. Each lane takes one.
kernel void projectShortRows(global const void* in, ProjectArgs job, TOTAL_BUFFERS, int at,
                             int length, int rows) {
  FOR_EACH_VECTOR(row, rows) {
    TOTAL samples[STRANDS * LANES], lanes[LANES];
    for (int i = 0; i < length * LANES; i += LANES) {
      const int from = min(row * length + i, rows * length - 1);
      STORE(loadOrdered(in, job, from, rows * length - from), samples + i);
    }
    Accumulators running = EMPTY_ACCUMULATORS;
    for (int i = 0; i < length; ++i) {
      UNROLLED FOR_EACH_LANE(lane) lanes[lane] = ((SCATTERED TOTAL*)samples)[lane * length + i];
      take(LOAD(lanes), true, job, &running);
    }
    storeAccumulators(running, job, totals, counts, squares, at + row, rows - row);
  }
}

// Along the fastest axis, every device keeps the same STRANDS partial totals, so that sums agree.
// They are the lanes of one work item on a CPU, and are spread over several on a GPU.
kernel void projectAlong(global const void* in, ProjectArgs job, TOTAL_BUFFERS, int at, int length,
                         int rows) {
  local TOTAL strands[2 + SQUARES][ROWS_IN_GROUP][STRANDS];
  const int member = get_local_id(0);
  for (int turn = 0; turn < (CPU ? CPU_ROWS_IN_GROUP : 1); ++turn) {
    const int slot = get_global_id(1);
    const int row = get_group_id(0) * (CPU ? CPU_ROWS_IN_GROUP : ROWS_IN_GROUP) + slot + turn;
    Accumulators running = EMPTY_ACCUMULATORS;
    if (row < rows) {
      takeEach(in, job, row * length + member * LANES, STRANDS, length / STRANDS, LANES, &running);
    }
    STORE(running.total, &strands[0][slot][member * LANES]);
    if (SUMS) STORE(running.counted, &strands[1][slot][member * LANES]);
    if (SQUARES) STORE(running.squares, &strands[1 + SQUARES][slot][member * LANES]);
#if !CPU
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (member != 0 || row >= rows) continue;
    TOTAL result = NOTHING;
    TOTAL finite = 0, squared = 0;
    for (int strand = 0; strand < STRANDS; ++strand) {
      result = COMBINED(result, strands[0][slot][strand]);
      if (COUNTS(job)) finite += strands[1][slot][strand];
      if (SQUARES) squared += strands[1 + SQUARES][slot][strand];
    }
    for (int i = length / STRANDS * STRANDS; i < length; i += LANES) {
      TOTAL lanes[LANES];
      STORE(loadOrdered(in, job, row * length + i, (rows - row) * length - i), lanes);
      for (int lane = 0; lane < min(LANES, length - i); ++lane) {
        if (!IS_FINITE(lanes[lane])) continue;
        result = COMBINED(result, lanes[lane]);
        finite += 1;
        if (SQUARES) squared += lanes[lane] * lanes[lane];
      }
    }
    totals[at + row] = result;
    if (COUNTS(job)) counts[at + row] = finite;
    if (SQUARES) squares[at + row] = squared;
  }
}

COLD void storeResult(V(TOTAL) result, ProjectArgs job, global void* out, int type, int at,
                      int count, int mode, V(int) * misfits) {
#if TOTAL_FLOATING
  storeCast(result, out, type, at, count, mode, misfits);
#else
  storeCastInteger(result, job.type, out, type, at, count, mode, misfits);
#endif
}

// Writes every `measures`th sample of the output, from number `place`.
kernel void finishProjection(ProjectArgs job, TOTAL_BUFFERS, int count, long length,
                             global void* out, int type, int measures, int place, int mode,
                             global CastFlags* flags) {
  V(int) misfits = 0;
  FOR_EACH_VECTOR(i, count) {
    const Accumulators running = loadAccumulators(job, totals, counts, squares, i, count - i);
    V(TOTAL) result = ORDERED(running.total, job);
#if SUMS
    const V(TOTAL) counted = COUNTS(job) ? running.counted : SPLAT(TOTAL, length);
    if (job.measure == MEAN || SQUARES) result /= counted;
    if (SQUARES) {
      result = GREATER(SPLAT(TOTAL, 0), running.squares / counted - result * result);
      // unu stores the variance before it takes the root.
      if (type == FLOATS) result = CONVERT(TOTAL, CONVERT(float, result));
      if (job.measure != VARIANCE) result = sqrt(job.measure == L2 ? running.squares : result);
    }
    result = counted > 0 ? result : SPLAT(TOTAL, QUIET_NAN);
#elif TOTAL_FLOATING
    result = IS_FINITE(result) ? result + 0 : SPLAT(TOTAL, QUIET_NAN);
#endif
    if (measures == 1) {
      storeResult(result, job, out, type, i, count - i, mode, &misfits);
      continue;
    }
    TOTAL lanes[LANES];
    STORE(result, lanes);
    for (int lane = 0; lane < min(LANES, count - i); ++lane) {
      storeResult(lanes[lane], job, out, type, (i + lane) * measures + place, 1, mode, &misfits);
    }
  }
  if (ANY(misfits != 0)) flags->overflowed = 1;
}
