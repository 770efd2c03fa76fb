// Adds each sample to the totals of its label, in hash tables that the host adds up. A CPU's work
// item has a table to itself. WIDE is 0 where no sum needs more than one word.

// With a table four fifths full, a search seldom takes more.
#define MOST_PROBES 40

// Null when the table is full.
INLINE global RegionTotals* claim(global RegionTotals* table, uint slots, long label) {
  ROLLED for (int probe = 0; probe < MOST_PROBES; ++probe) {
    global RegionTotals* const totals = table + slotOf(label, probe, slots);
#if CPU
    const long held = totals->label;
    if (held == label) return totals;
    if (held == 0) totals->label = label;
#else
    const long held = atom_cmpxchg(&totals->label, 0L, label);
    if (held == label) return totals;
#endif
    if (held == 0) return totals;
  }
  return 0;
}

INLINE void addTotals(global RegionTotals* to, const RegionTotals* more) {
#if CPU
  ADD_TOTALS(to, *more, WIDE, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
#else
#define ADD_SHARED(place, value) (atom_add(&(place), value) + (value))
#define RAISE_SHARED_LONG(place, value) atom_max(&(place), value)
#define RAISE_SHARED_INT(place, value) atomic_max(&(place), value)
  ADD_TOTALS(to, *more, WIDE, ADD_SHARED, RAISE_SHARED_LONG, RAISE_SHARED_INT)
#endif
}

// Of `length` samples along a row, but for their values.
INLINE RegionTotals totalsOfPlace(uint3 at, uint length) {
  const ulong3 sums = convert_ulong3(at) * length;
  const RegionTotals totals = {.positions = {sums.x + length * (length - 1) / 2, sums.y, sums.z},
                               .box = {~at.x, at.x + length - 1, ~at.y, at.y, ~at.z, at.z}};
  return totals;
}

INLINE RegionTotals totalsOfSample(uint3 at, ulong key, ulong term, long isFinite) {
  RegionTotals totals = totalsOfPlace(at, 1);
  totals.count = isFinite & 1;
  totals.nonFinite = ~isFinite & 1;
  totals.keys[0] = ~key & isFinite;
  totals.keys[1] = key & isFinite;
  totals.sum = term;
  totals.squares = term * term;
#if WIDE && CPU && defined(POCL_DEVICE_ADDRESS_BITS)
  totals.squaresCarry[0] = (unsigned __int128)term * term >> 64;
#elif WIDE
  totals.squaresCarry[0] = mul_hi(term, term);
#endif
  return totals;
}

// Floats in fixed point, plus 2^63. `exponents` has that of the largest in each one's region.
INLINE V(ulong) termsOf(V(ulong) keys, int type, V(long) exponents) {
  const ulong sign = signBitOf(type), bits = fractionBitsOf(type);
  const V(ulong) magnitude = keys < sign ? sign - keys : keys - sign;
  const V(ulong) exponent = GREATER(magnitude >> bits, SPLAT(ulong, 1));
  const V(ulong) digits = (magnitude - ((exponent - 1) << bits)) << (TERM_BITS - bits);
  const V(ulong) term = digits >> LESSER(AS(ulong, exponents) - exponent, SPLAT(ulong, 63));
  return keys < sign ? (1UL << 63) - term : (1UL << 63) + term;
}

INLINE V(long)
    exponentsOf(V(long) found, global const LabelEntry* index, uint slots, LabelEntry* last) {
  if (!IS_ANY_SET(found != last->label)) return last->first;
  long lanes[LANES];
  STORE(found, lanes);
  ROLLED_ON_CPU FOR_EACH_LANE(lane) {
    if (lanes[lane] != last->label && lanes[lane] != 0) *last = lookUp(index, slots, lanes[lane]);
    lanes[lane] = last->first;
  }
  return LOAD(lanes);
}

// Samples of one label that have yet to be added to its totals.
typedef struct {
  long label;
  global RegionTotals* to;
  RegionTotals totals;
#if CPU
  // Whole vectors are added lane by lane, wide numbers in digits of 32 bits.
  V(ulong) finite, notLeast, greatest, sum[2], squares[4];
#endif
} Run;

#if CPU
#define FOLD(name, COMBINE)                          \
  INLINE ulong name(ulong16 all) {                   \
    const ulong8 eight = COMBINE(all.lo, all.hi);    \
    const ulong4 four = COMBINE(eight.lo, eight.hi); \
    const ulong2 two = COMBINE(four.lo, four.hi);    \
    return COMBINE(two.x, two.y);                    \
  }
#define PLUS(a, b) ((a) + (b))
FOLD(sumOfLanes, PLUS)
FOLD(greatestOfLanes, GREATER)

INLINE void addVector(Run* run, uint3 at, V(ulong) keys, V(ulong) terms, V(long) isFinite) {
  RegionTotals place = totalsOfPlace(at, LANES);
  place.count = LANES;
  ADD_TOTALS(&run->totals, place, false, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
  const V(ulong) kept = AS(ulong, isFinite), low = terms & UINT_MAX, high = terms >> 32;
  run->finite += kept & 1;
  run->notLeast = GREATER(run->notLeast, ~keys & kept);
  run->greatest = GREATER(run->greatest, keys & kept);
  run->sum[0] += low;
  run->squares[0] += WIDE ? low * low & UINT_MAX : low * low;
  if (!WIDE) return;
  run->sum[1] += high;
  run->squares[1] += (low * low >> 32) + 2 * (low * high & UINT_MAX);
  run->squares[2] += 2 * (low * high >> 32) + (high * high & UINT_MAX);
  run->squares[3] += high * high >> 32;
}
#endif

INLINE void endRun(Run* run) {
  if (run->to == 0) return;
  RegionTotals* const totals = &run->totals;
#if CPU
  totals->nonFinite = totals->count - sumOfLanes(run->finite);
  totals->count -= totals->nonFinite;
  totals->keys[0] = greatestOfLanes(run->notLeast);
  totals->keys[1] = greatestOfLanes(run->greatest);
  totals->sum = sumOfLanes(run->sum[0]);
  totals->squares = sumOfLanes(run->squares[0]);
  if (WIDE) {
    totals->squaresCarry[0] = sumOfLanes(run->squares[2]);
    const ulong sum = sumOfLanes(run->sum[1]);
    const ulong low = sumOfLanes(run->squares[1]), high = sumOfLanes(run->squares[3]);
    const RegionTotals odd = {.sum = sum << 32,
                              .sumCarry = sum >> 32,
                              .squares = low << 32,
                              .squaresCarry = {low >> 32 | high << 32, high >> 32}};
    ADD_WIDE_TOTALS(totals, odd, ADD_ALONE)
  }
#endif
  addTotals(run->to, totals);
}

// Returns whether the label's totals have a place.
INLINE bool continueRun(Run* run, global RegionTotals* table, uint slots, long label) {
  if (label == run->label) return true;
  endRun(run);
  const Run next = {label, claim(table, slots, label)};
  *run = next;
  return run->to != 0;
}

// Returns how far it got.
INLINE int addSamples(SLAB_PARAMETERS, int i, int end, global RegionTotals* table, uint slots,
                      global const LabelEntry* exponents, uint exponentSlots, bool* isFraction) {
  const uint3 corner = (uint3)(slab.corner[0], slab.corner[1], slab.corner[2]);
  const uint width = slab.width, height = slab.height;
  Run run = {0};
  LabelEntry exponent = {0};
  for (; i < end; i += LANES) {
    const V(long) found = loadLabels(SLAB, i, end, isFraction);
    if (!IS_ANY_SET(found != 0)) continue;
    V(long) isFinite = -1;
    const V(ulong) keys = loadKeys(values, slab.valueType, i, end - i, &isFinite);
    V(ulong) terms = keys;
    if (!WIDE) isFinite = -1;
    if (WIDE && exponentSlots != 0) {
      terms =
          AS(ulong, isFinite) &
          termsOf(keys, slab.valueType, exponentsOf(found, exponents, exponentSlots, &exponent));
    }
    uint3 at = (uint3)(i % width, i / width % height, i / width / height);
#if CPU
    if (!IS_ANY_SET(found != found.s0) && at.x + LANES <= width) {
      if (!continueRun(&run, table, slots, found.s0)) return i;
      addVector(&run, corner + at, keys, terms, isFinite);
      continue;
    }
#endif
    long labelOf[LANES], isFiniteAt[LANES];
    ulong keyOf[LANES], termOf[LANES];
    STORE(found, labelOf);
    STORE(isFinite, isFiniteAt);
    STORE(keys, keyOf);
    STORE(terms, termOf);
    ROLLED_ON_CPU FOR_EACH_LANE(lane) {
      if (labelOf[lane] != 0) {
        const RegionTotals one =
            totalsOfSample(corner + at, keyOf[lane], termOf[lane], WIDE ? isFiniteAt[lane] : -1);
#if CPU
        global RegionTotals* const to = claim(table, slots, labelOf[lane]);
        if (to == 0) {
          endRun(&run);
          return i + lane;
        }
        addTotals(to, &one);
#else
        if (!continueRun(&run, table, slots, labelOf[lane])) return i + lane;
        ADD_TOTALS(&run.totals, one, WIDE, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
#endif
      }
      if (++at.x < width) continue;
      at.x = 0;
      if (++at.y < height) continue;
      at.y = 0;
      ++at.z;
    }
  }
  endRun(&run);
  return end;
}

// `progress` has the status, and then how much of each share is done, so that a later attempt can
// go on with larger tables. Without `exponents`, the sums of floats mean nothing.
kernel void addUpRegions(SLAB_PARAMETERS, int shareLength, global int* progress, int attempt,
                         global RegionTotals* tables, int tableCount, uint slots,
                         global const LabelEntry* exponents, uint exponentSlots) {
  global RegionTotals* const table = tables + get_group_id(0) % tableCount * slots;
  for (int share = get_global_id(0); share <= (slab.count - 1) / shareLength;
       share += get_global_size(0)) {
    const int first = share * shareLength, end = min(first + shareLength, slab.count);
    bool isFraction = false;
    const int reached = addSamples(SLAB, first + progress[1 + share], end, table, slots, exponents,
                                   exponentSlots, &isFraction);
    progress[1 + share] = reached - first;
    if (isFraction || reached < end) atomic_max(progress, isFraction ? FOUND_FRACTION : attempt);
  }
}
