// Reads each sample's label, and its key (an unsigned number in the order of the values), for the
// kernels that measure regions.

#include "kernels/reduce/regions.h"

#define SLAB_PARAMETERS \
  global const void *values, global const void *labels, global const void *mask, RegionSlab slab
#define SLAB values, labels, mask, slab

// Unless they are WIDE, values have up to 16 bits, and labels are integers of up to 32.
#if WIDE
#define LABEL long
#define KEY ulong

INLINE V(long) loadWhole(global const void* array, int type, int at, int count, bool* isFraction) {
  if (!isFloating(type)) return loadInteger(array, type, at, count);
#define RETURN_WHOLE(T)                                                                     \
  {                                                                                         \
    const V(T) value = LOAD_AS(T, array, at, count);                                        \
    const V(long) whole =                                                                   \
        CONVERT(long, (value >= (T)-0x1p63f) & (value < (T)0x1p63f) ? value : SPLAT(T, 0)); \
    *isFraction |= IS_ANY_SET((CONVERT(T, whole) != value) & (value == value));             \
    return whole;                                                                           \
  }
  IF_DOUBLES(if (type == DOUBLES) RETURN_WHOLE(double))
  RETURN_WHOLE(float)
}

INLINE ulong signBitOf(int type) { return type == FLOATS ? 1UL << 31 : 1UL << 63; }
INLINE int fractionBitsOf(int type) { return type == FLOATS ? 23 : 52; }

// A float's key is its sign bit, plus or minus its other bits. Clears lanes of `isFinite`.
INLINE V(ulong)
    loadKeys(global const void* values, int type, int at, int count, V(long) * isFinite) {
  if (type == ABSENT) return 0;
  if (!isFloating(type)) return AS(ulong, loadInteger(values, type, at, count)) - lowestOf(type);
  const V(ulong) bits = type == FLOATS ? CONVERT(ulong, LOAD_AS(uint, values, at, count))
                                       : LOAD_AS(ulong, values, at, count);
  const ulong sign = signBitOf(type);
  const V(ulong) magnitude = bits & (sign - 1);
  *isFinite = magnitude < sign - (1UL << fractionBitsOf(type));
  return bits >= sign ? sign - magnitude : sign + magnitude;
}

#else
#define LABEL int
#define KEY uint

INLINE V(int) loadWhole(global const void* array, int type, int at, int count, bool* isFraction) {
#define RETURN_WHOLE(T) return CONVERT(int, LOAD_AS(T, array, at, count))
  if (type >= INTS) RETURN_WHOLE(int);
  switch (type) { SMALL_CASES(RETURN_WHOLE) }
  return 0;
}

INLINE V(uint) loadKeys(global const void* values, int type, int at, int count, V(int) * isFinite) {
  return type == ABSENT ? 0 : AS(uint, loadWhole(values, type, at, count, 0) - (int)lowestOf(type));
}
#endif

// Returns the labels: 1 if there is no label array, and 0 outside the mask, for NaN and from `end`
// on.
INLINE V(LABEL) loadLabels(SLAB_PARAMETERS, int at, int end, bool* isFraction) {
  const int count = end - at;
  V(LABEL) found = 1;
  if (slab.labelType != ABSENT) found = loadWhole(labels, slab.labelType, at, count, isFraction);
  if (slab.maskHoldsLabels) {
    found &= found == loadWhole(mask, slab.maskType, at, count, isFraction);
  } else if (slab.maskType != ABSENT) {
#define KEEP_INSIDE(T)                                              \
  {                                                                 \
    const V(T) inside = LOAD_AS(T, mask, at, count);                \
    found &= CONVERT(LABEL, (inside != (T)0) & (inside == inside)); \
  }
    WITH_TYPE(slab.maskType, KEEP_INSIDE)
  }
  return count < LANES ? found & CONVERT(LABEL, laneNumbers() < count) : found;
}

// All 0 for a label that is not there.
INLINE LabelEntry lookUp(global const LabelEntry* index, uint slots, long label) {
  for (int probe = 0;; ++probe) {
    const LabelEntry entry = index[slotOf(label, probe, slots)];
    if (entry.label == label || entry.label == 0) return entry;
  }
}
