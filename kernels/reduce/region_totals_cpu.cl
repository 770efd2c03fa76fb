// The CPU version of region_totals.cl. Each work item has its own hash table. Vectors with a single
// label are summed lane by lane; the samples of other vectors go to the table one by one.

#if WIDE
typedef RegionTotals Slot;
#else
typedef NarrowTotals Slot;
#endif

// A larger table does not stay in the nearer caches, so its slots are asked for ahead.
#define MOST_NEAR_SLOTS 65536
#define AHEAD (4 * LANES)

// In bytes. A CPU does not read ahead past the end of a page by itself.
#define STREAM_AHEAD 2048

OUTLINED global Slot* search(global Slot* table, uint slots, LABEL label) {
  ROLLED for (int probe = 0; probe < MOST_PROBES; ++probe) {
    global Slot* const slot = table + slotOf(label, probe, slots);
    if (slot->label == 0) slot->label = label;
    if (slot->label == label) return slot;
  }
  return 0;
}

// Null when the table is full.
INLINE global Slot* claim(global Slot* table, uint slots, LABEL label) {
  global Slot* const slot = table + slotOf(label, 0, slots);
  return slot->label == label ? slot : search(table, slots, label);
}

#if !WIDE
INLINE void addNarrow(global Slot* to, uint count, ulong4 sums, ulong squares, ushort8 reach) {
  const ushort8 known = *(global ushort8*)to->reach;
  to->count += count;
  to->squares += squares;
  *(global ulong4*)to->sums += sums;
  *(global ushort8*)to->reach = GREATER(reach, known);
}
#endif

// Vectors of one label that have yet to go to its slot. Wide sums are in digits of 32 bits.
typedef struct {
  V(KEY) notLeast, greatest, finite, sum[2];
  V(ulong) squares[4];
  ulong4 places;  // of each vector's first sample
  uint4 notLow, high;
  uint vectors;
} Run;

INLINE void addVector(Run* run, uint4 at, V(KEY) keys, V(KEY) terms, V(KEY) isFinite,
                      bool keysSuffice) {
  run->notLeast = GREATER(run->notLeast, ~keys & isFinite);
  run->greatest = GREATER(run->greatest, keys & isFinite);
  if (keysSuffice) return;
  ++run->vectors;
  run->places += (ulong4)(at.x, at.y, at.z, at.w);
  run->notLow = GREATER(run->notLow, ~at);
  run->high = GREATER(run->high, at);
#if WIDE
  const V(ulong) low = terms & UINT_MAX, high = terms >> 32;
  run->finite -= isFinite;
  run->sum[0] += low;
  run->sum[1] += high;
  run->squares[0] += low * low & UINT_MAX;
  run->squares[1] += (low * low >> 32) + 2 * (low * high & UINT_MAX);
  run->squares[2] += 2 * (low * high >> 32) + (high * high & UINT_MAX);
  run->squares[3] += high * high >> 32;
#else
  const ulong8 pairs = as_ulong8(keys * keys);
  run->sum[0] += keys;
  run->squares[0].lo += (pairs & UINT_MAX) + (pairs >> 32);
#endif
}

DEFINE_FOLD(sumOfLanes, ulong, PLUS)
DEFINE_FOLD(greatestOfLanes, ulong, GREATER)

INLINE void endRun(global Slot* to, const Run* run) {
  const ulong count = run->vectors * LANES, sum = sumOfLanes(CONVERT(ulong, run->sum[0]));
  const ulong notLeast = greatestOfLanes(CONVERT(ulong, run->notLeast));
  const ulong greatest = greatestOfLanes(CONVERT(ulong, run->greatest));
  const ulong4 places = run->places * LANES + (ulong4)(count * (LANES - 1) / 2, 0, 0, 0);
  const uint4 notLow = run->notLow, high = run->high + (uint4)(LANES - 1, 0, 0, 0);
#if WIDE
  const ulong finite = sumOfLanes(run->finite), oddSum = sumOfLanes(run->sum[1]);
  const ulong second = sumOfLanes(run->squares[1]), fourth = sumOfLanes(run->squares[3]);
  const RegionTotals even = {.count = finite,
                             .nonFinite = count - finite,
                             .positions = {places.x, places.y, places.z},
                             .sum = sum,
                             .squares = sumOfLanes(run->squares[0]),
                             .squaresCarry = {sumOfLanes(run->squares[2]) + (second >> 32), 0},
                             .keys = {notLeast, greatest},
                             .box = {notLow.x, high.x, notLow.y, high.y, notLow.z, high.z}};
  const RegionTotals odd = {.sum = oddSum << 32,
                            .sumCarry = oddSum >> 32,
                            .squares = second << 32,
                            .squaresCarry = {fourth << 32, fourth >> 32}};
  ADD_TOTALS(to, even, true, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
  ADD_WIDE_TOTALS(to, odd, ADD_ALONE)
#else
  addNarrow(to, count, (ulong4)(sum, places.xyz), sumOfLanes(run->squares[0]),
            (ushort8)(notLeast, notLow.x, notLow.y, notLow.z, greatest, high.x, high.y, high.z));
#endif
}

// Goes along a row. Returns how many samples it has added, which are fewer when the table is full.
INLINE int addEach(global Slot* table, uint slots, uint4 at, V(LABEL) found, V(KEY) keys,
                   V(KEY) terms, V(LABEL) isFinite, bool keysSuffice) {
  LABEL labelOf[LANES], isFiniteAt[LANES];
  KEY keyOf[LANES], termOf[LANES];
  STORE(found, labelOf);
  STORE(isFinite, isFiniteAt);
  STORE(keys, keyOf);
  STORE(terms, termOf);
#if !WIDE
  // The fields of a slot, for a key of 0.
  ulong4 sums = (ulong4)(0, at.x, at.y, at.z);
  ushort8 reach = (ushort8)(~0, ~at.x, ~at.y, ~at.z, 0, at.x, at.y, at.z);
#endif
  ROLLED FOR_EACH_LANE(lane) {
    const LABEL own = labelOf[lane];
    if (own != 0) {
      global Slot* const to = claim(table, slots, own);
      if (to == 0) return lane;
      const KEY key = keyOf[lane];
#if WIDE
      const RegionTotals one =
          totalsOfSample(at + (uint4)(lane, 0, 0, 0), key, termOf[lane], isFiniteAt[lane]);
      if (keysSuffice) {
        for (int k = 0; k < 2; ++k) RAISE_ALONE(to->keys[k], one.keys[k]);
      } else {
        ADD_TOTALS(to, one, true, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
      }
#else
      addNarrow(to, 1, sums + (ulong4)(key, 0, 0, 0), key * key,
                reach ^ as_ushort8((uint4)(key, 0, key, 0)));
#endif
    }
#if !WIDE
    sums += (ulong4)(0, 1, 0, 0);
    reach += (ushort8)(0, -1, 0, 0, 0, 1, 0, 0);
#endif
  }
  return LANES;
}

INLINE void prefetchSlots(global const Slot* table, uint slots, V(LABEL) coming) {
  LABEL lanes[LANES];
  STORE(coming & (LABEL)(slots - 1), lanes);
  SCATTERED const LABEL* const slot = lanes;
  UNROLLED FOR_EACH_LANE(lane) {
    PREFETCH(table + slot[lane]);
    if (WIDE) PREFETCH((global const char*)(table + slot[lane]) + 64);
  }
}

// Returns how far it got. No vector reaches past the end of a row.
INLINE int addShare(SLAB_PARAMETERS, int i, int end, global Slot* table, uint slots,
                    global const LabelEntry* exponents, uint exponentSlots, bool* isFraction) {
  global Slot* to = 0;
  LABEL label = 0;
  Run run = {0};
  LabelEntry exponent = {0};
  const bool keysSuffice = WIDE && isFloating(slab.valueType) && exponentSlots == 0;
  const long labelBytes = bytesOf(slab.labelType), valueBytes = bytesOf(slab.valueType);
  while (i < end) {
    uint4 at = placeOf(slab, i);
    const int rowEnd = min(end, i - i % slab.width + slab.width);
    for (; i < rowEnd; i += LANES, at += (uint4)(LANES, 0, 0, 0)) {
      PREFETCH((global const char*)labels + i * labelBytes + STREAM_AHEAD);
      V(LABEL) found = loadLabels(SLAB, i, end, isFraction);
      if (rowEnd - i < LANES) found &= CONVERT(LABEL, laneNumbers() < rowEnd - i);
      if (!IS_ANY_SET(found != 0)) continue;
      PREFETCH((global const char*)values + i * valueBytes + STREAM_AHEAD);
      V(LABEL) isFinite = -1;
      const V(KEY) keys = loadKeys(values, slab.valueType, i, end - i, &isFinite);
      const V(KEY) terms =
          termsOf(keys, isFinite, found, slab.valueType, exponents, exponentSlots, &exponent);
      if (IS_ANY_SET(found != found.s0)) {
        if (slots > MOST_NEAR_SLOTS && i + AHEAD + LANES <= end) {
          prefetchSlots(table, slots, loadLabels(SLAB, i + AHEAD, i + AHEAD + LANES, isFraction));
        }
        const int added = addEach(table, slots, at, found, keys, terms, isFinite, keysSuffice);
        if (added == LANES) continue;
        end = i + added;
        break;
      }
      if (found.s0 != label) {
        global Slot* const next = claim(table, slots, found.s0);
        if (next == 0) {
          end = i;
          break;
        }
        if (to != 0) endRun(to, &run);
        const Run empty = {0};
        run = empty;
        to = next;
        label = found.s0;
      }
      addVector(&run, at, keys, terms, AS(KEY, isFinite), keysSuffice);
    }
    i = rowEnd;
  }
  if (to != 0) endRun(to, &run);
  return end;
}

kernel void addUpRegions(TOTALS_PARAMETERS) {
  global Slot* const table = (global Slot*)tables + get_global_id(0) * slots;
  for (int share = get_global_id(0); share <= (slab.count - 1) / shareLength; share += tableCount) {
    const int first = share * shareLength, end = min(first + shareLength, slab.count);
    bool isFraction = false;
    const int reached = addShare(SLAB, first + progress[1 + share], end, table, slots, exponents,
                                 exponentSlots, &isFraction);
    noteProgress(progress, share, reached - first, reached < end, isFraction, attempt);
  }
}
