// From the floating type WORK to OUT, defined for every value.

#include "kernels/convert.h"

#if OUT_FLOATING

// Devices disagree on the bits of a NaN that arithmetic makes.
V(OUT) truncated(V(WORK) value) {
  return CONVERT(OUT, value == value ? value : SPLAT(WORK, QUIET_NAN));
}
V(OUT) rounded(V(WORK) value) { return truncated(value); }

#else

// A C cast as unu's behaves: toward zero, wrapping round. NaN and values past 64 bits give 0.
V(OUT) truncated(V(WORK) value) {
  const V(WORK) wrapped = value >= (WORK)0x1p63f ? value - (WORK)0x1p64f : value;
  const V(WORK) safe =
      (value >= (WORK)-0x1p63f) & (value < (WORK)0x1p64f) ? wrapped : SPLAT(WORK, 0);
  return CONVERT(OUT, CONVERT(long, safe));
}

// To the nearest, halves upward, and clamped. NaN gives 0.
V(OUT) rounded(V(WORK) value) {
  const V(WORK) shifted = value == value ? value + (WORK)0.5f : SPLAT(WORK, 0);
#if OUT_BITS <= 16
  // PoCL's floor is slow, and on so small a range truncating does as well.
  const V(WORK) above = GREATER(shifted, SPLAT(WORK, OUT_LOWEST));
  const V(WORK) inside = LESSER(above, SPLAT(WORK, OUT_HIGHEST));
  const V(WORK) whole = CONVERT(WORK, CONVERT(int, inside));
  return CONVERT(OUT, CONVERT(int, OUT_SIGNED ? (inside < whole ? whole - 1 : whole) : inside));
#else
  return SATURATE(OUT, floor(shifted));
#endif
}

#endif

// Cheaper than `any` in an inner loop.
#if LANES == 16
#define IS_ANY_SET(mask) \
  ((as_ulong2(CONVERT(char, mask)).x | as_ulong2(CONVERT(char, mask)).y) != 0)
#else
#define IS_ANY_SET ANY
#endif

// As truncated, and sets lanes of `wrapped` for finite values that OUT cannot hold.
INLINE V(OUT) truncatedNoting(V(WORK) value, V(int) * wrapped) {
#if OUT_FLOATING
  return truncated(value);
#else
  const V(WORK) finite = IS_FINITE(value) ? value : SPLAT(WORK, 0);
  // Many CPUs have no vector conversion to long.
  if (IS_ANY_SET(finite * finite >= (WORK)0x1p62f)) {
    *wrapped |= CONVERT(int, (finite - (WORK)OUT_LOWEST <= -1) | (finite >= (WORK)OUT_HIGHEST + 1));
    return truncated(value);
  }
  const V(int) whole = CONVERT(int, finite);
  const V(OUT) result = CONVERT(OUT, whole);
  if (OUT_BITS < 32) *wrapped |= whole ^ CONVERT(int, result);
  if (OUT_BITS >= 32 && !OUT_SIGNED) *wrapped |= whole < 0;
  return result;
#endif
}

#if defined(IN) && !IN_FLOATING
// Gives `value` in the lanes where a cast to OUT wraps round, and `earlier` in the others. No such
// value is 0, so one test after a loop tells whether there was any.
V(IN) keepWrapped(V(IN) value, V(IN) earlier) {
#if !OUT_FLOATING && IN_BITS - IN_SIGNED > OUT_BITS - OUT_SIGNED
  earlier = value > SPLAT(IN, OUT_HIGHEST) ? value : earlier;
#endif
#if !OUT_FLOATING && IN_SIGNED && (IN_BITS > OUT_BITS || !OUT_SIGNED)
  earlier = value < SPLAT(IN, OUT_LOWEST) ? value : earlier;
#endif
  return earlier;
}
#endif
