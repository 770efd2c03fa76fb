// Statistics for each label, for `stats`, `diff --labels` and `crop --bounds-of`. All are sums and
// maxima of integers, so their order cannot matter. They go into hash tables that the host grows
// when one is full, and adds up at the end. This file has what the CPU and GPU versions share.

// In a table that is four fifths full, a search seldom takes more.
#define MOST_PROBES 40

// `progress` has the status, and then how much of each share is done, so that a later attempt can
// go on with other tables. Without `exponents`, it finds only the extremes of floats.
#define TOTALS_PARAMETERS                                                                   \
  SLAB_PARAMETERS, int shareLength, global int *progress, int attempt, global void *tables, \
      int tableCount, uint slots, global const LabelEntry *exponents, uint exponentSlots

INLINE void noteProgress(global int* progress, int share, int done, bool isStuck, bool isFraction,
                         int attempt) {
  progress[1 + share] = done;
  if (isFraction || isStuck) atomic_max(progress, isFraction ? FOUND_FRACTION : attempt);
}

INLINE uint4 placeOf(RegionSlab slab, uint sample) {
  const uint row = sample / slab.width;
  return (uint4)(sample % slab.width + slab.corner[0], row % slab.height + slab.corner[1],
                 row / slab.height + slab.corner[2], 0);
}

INLINE RegionTotals totalsOfSample(uint4 at, ulong key, ulong term, bool isFinite) {
  RegionTotals totals = {.count = isFinite,
                         .nonFinite = !isFinite,
                         .positions = {at.x, at.y, at.z},
                         .sum = term,
                         .squares = term * term,
                         .keys = {isFinite ? ~key : 0, isFinite ? key : 0},
                         .box = {~at.x, at.x, ~at.y, at.y, ~at.z, at.z}};
#if WIDE && CPU && defined(NATIVE_CLANG)
  totals.squaresCarry[0] = (unsigned __int128)term * term >> 64;
#elif WIDE
  totals.squaresCarry[0] = mul_hi(term, term);
#endif
  return totals;
}

#if WIDE
// A float's term is in fixed point, plus 2^63. `last` is the entry that was looked up last.
INLINE V(ulong) termsOf(V(ulong) keys, V(long) isFinite, V(long) found, int type,
                        global const LabelEntry* exponents, uint slots, LabelEntry* last) {
  if (slots == 0) return keys;
  V(long) largest = last->first;
  if (IS_ANY_SET(found != last->label)) {
    long lanes[LANES];
    STORE(found, lanes);
    ROLLED_ON_CPU FOR_EACH_LANE(lane) {
      if (lanes[lane] != last->label && lanes[lane] != 0)
        *last = lookUp(exponents, slots, lanes[lane]);
      lanes[lane] = last->first;
    }
    largest = LOAD(lanes);
  }
  const ulong sign = signBitOf(type), bits = fractionBitsOf(type);
  const V(ulong) magnitude = keys < sign ? sign - keys : keys - sign;
  const V(ulong) exponent = GREATER(magnitude, SPLAT(ulong, 1UL << bits)) >> bits;
  const V(ulong) digits = (magnitude - ((exponent - 1) << bits)) << (TERM_BITS - bits);
  const V(ulong) term = digits >> LESSER(AS(ulong, largest) - exponent, SPLAT(ulong, 63));
  return AS(ulong, isFinite) & (keys < sign ? (1UL << 63) - term : (1UL << 63) + term);
}
#else
#define termsOf(keys, isFinite, found, type, exponents, slots, last) (keys)
#endif
