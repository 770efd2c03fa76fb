// From the floating type WORK to OUT, defined for every value.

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
