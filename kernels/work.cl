// Conversions between samples of any type and the floating type WORK, defined for every value.

#include "kernels/convert.h"

// With float, only the types that it holds.
#if WORK_BITS == 32
#define WITH_WORK_TYPE WITH_NARROW_TYPE
#else
#define WITH_WORK_TYPE WITH_TYPE
#endif

INLINE V(WORK) loadWork(global const void* array, int type, int at, int count){
#define RETURN_LOADED(T) return CONVERT(WORK, LOAD_AS(T, array, at, count))
    WITH_WORK_TYPE(type, RETURN_LOADED)}

// Devices disagree on the bits of a NaN that arithmetic makes.
INLINE V(WORK) withOneNan(V(WORK) value) {
  return value == value ? value : SPLAT(WORK, QUIET_NAN);
}

INLINE void storeFloating(V(WORK) value, global void* array, int type, int at, int count) {
  IF_DOUBLES(if (type == DOUBLES) return STORE_AS(double, CONVERT(double, withOneNan(value)), array,
                                                  at, count);)
  STORE_AS(float, CONVERT(float, withOneNan(value)), array, at, count);
}

// Whether each value's whole part is outside an integer type.
INLINE V(int) overflows(V(WORK) value, int type) {
  const WORK lowest = lowestOf(type), beyond = 2 * (WORK)(highestOf(type) / 2 + 1);
  return CONVERT(int, (value - lowest <= -1) | (value >= beyond));
}

// Whether each value is finite, but infinite as a float.
INLINE V(int) overflowsFloat(V(WORK) value) {
  const V(float) narrow = CONVERT(float, value);
  return ((AS(int, narrow) & INT_MAX) == 0x7f800000) & CONVERT(int, IS_FINITE(value));
}

// Halves go upward. Adding a half first would be inexact for the largest values, which are whole.
// The shift comes from bits, since LLVM 15 can crash on a choice between two constants here.
INLINE V(WORK) nearestWhole(V(WORK) value) {
#if WORK_BITS == 32
  const V(WORK) shift = AS(float, (AS(int, value) & INT_MIN) | as_int(0x1p23f));
#else
  const V(WORK) shift = AS(double, (AS(long, value) & LONG_MIN) | as_long(0x1p52));
#endif
  const V(WORK) even = value + shift - shift;
  const V(WORK) nearest = value - even == (WORK)0.5f ? even + 1 : even;
  return value * value < shift * shift ? nearest : value;
}

// The bits of a cast toward zero to an integer type. Wrapping round, it is a C cast as unu's
// behaves: values past 64 bits give 0. NaN always does.
COLD V(long) castToInteger(V(WORK) value, int type, int overflow) {
  const V(WORK) wrapped = value >= (WORK)0x1p63f ? value - (WORK)0x1p64f : value;
  const V(long) bits =
      CONVERT(long, (value >= (WORK)-0x1p63f) & (value < (WORK)0x1p64f) ? wrapped : SPLAT(WORK, 0));
  if (overflow != CLAMPS) return bits;
  const WORK lowest = lowestOf(type), beyond = 2 * (WORK)(highestOf(type) / 2 + 1);
  const V(long) above = CONVERT(long, value <= lowest) != 0 ? SPLAT(long, lowestOf(type)) : bits;
  return CONVERT(long, value >= beyond) != 0 ? SPLAT(long, highestOf(type)) : above;
}

// To the nearest, halves upward, and clamped, for a type of up to 16 bits. NaN gives 0.
INLINE V(int) roundedSmall(V(WORK) value, int type) {
  const V(WORK) shifted = value == value ? value + (WORK)0.5f : SPLAT(WORK, 0);
  const V(WORK) above = GREATER(shifted, SPLAT(WORK, (int)lowestOf(type)));
  const V(WORK) inside = LESSER(above, SPLAT(WORK, (int)highestOf(type)));
  if (!isSigned(type)) return CONVERT(int, inside);
  // PoCL's floor is slow, and on so small a range truncating does as well.
  const V(WORK) whole = CONVERT(WORK, CONVERT(int, inside));
  return CONVERT(int, inside < whole ? whole - 1 : whole);
}

COLD void storeRoundedLarge(V(WORK) value, global void* array, int type, int at, int count) {
  storeInteger(castToInteger(nearestWhole(value), type, CLAMPS), array, type, at, count);
}

// Rounds as roundedSmall does, for any type that WORK holds.
INLINE void storeRounded(V(WORK) value, global void* array, int type, int at, int count) {
  if (type <= USHORTS) {
    storeLowBits(roundedSmall(value, type), array, type, at, count);
  } else if (WORK_BITS == 32 || isFloating(type)) {
    storeFloating(value, array, WORK_BITS == 32 ? FLOATS : type, at, count);
  } else {
    storeRoundedLarge(value, array, type, at, count);
  }
}

// Stores a cast in a mode of convert.h. Sets lanes of `misfits` where that refuses a value.
INLINE void storeCast(V(WORK) value, global void* array, int type, int at, int count, int mode,
                      V(int) * misfits) {
  const int overflow = mode & ~ROUNDS;
  if (isFloating(type)) {
    if (WORK_BITS == 64 && type == FLOATS && overflow == REFUSES) *misfits |= overflowsFloat(value);
    return storeFloating(value, array, type, at, count);
  }
  if (mode & ROUNDS) value = nearestWhole(value);
  if (overflow == REFUSES) *misfits |= overflows(value, type) | CONVERT(int, value != value);
  storeInteger(castToInteger(value, type, overflow), array, type, at, count);
}

// The same for integers of the type `from`, of which it keeps every digit.
INLINE void storeCastInteger(V(long) bits, int from, global void* array, int type, int at,
                             int count, int mode, V(int) * misfits) {
#define STORE_FLOATING(T) \
  STORE_AS(T, from == ULONGS ? CONVERT(T, AS(ulong, bits)) : CONVERT(T, bits), array, at, count)
  if (type == FLOATS) return STORE_FLOATING(float);
  IF_DOUBLES(if (type == DOUBLES) return STORE_FLOATING(double);)
  const V(long) isNegative = from == ULONGS ? SPLAT(long, 0) : bits >> 63;
  const V(long) isLow = isNegative & (bits < lowestOf(type));
  const V(long) isHigh = ~isNegative & (AS(ulong, bits) > highestOf(type));
  if ((mode & ~ROUNDS) == CLAMPS) {
    bits = isLow != 0 ? SPLAT(long, lowestOf(type)) : bits;
    bits = isHigh != 0 ? SPLAT(long, highestOf(type)) : bits;
  } else {
    *misfits |= CONVERT(int, isLow | isHigh);
  }
  storeInteger(bits, array, type, at, count);
}
