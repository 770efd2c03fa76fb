// Copies samples, or casts them from IN to OUT, clamping when CLAMP is set.

INLINE V(OUT) cast(V(IN) value, V(int) * wrapped) {
#if CLAMP && !OUT_FLOATING
  return SATURATE(OUT, value);
#elif CLAMP && IN_BITS > OUT_BITS && IN_FLOATING
  const V(IN) above = GREATER(SPLAT(IN, OUT_LOWEST), value);
  return truncated(LESSER(SPLAT(IN, OUT_HIGHEST), above));
#elif IN_FLOATING
  return truncatedNoting(value, wrapped);
#else
  return CONVERT(OUT, value);
#endif
}

kernel void copy(global const IN* in, global OUT* out, int count, global CastFlags* flags) {
  V(int) wrapped = 0;
  V(IN) misfits = 0;  // NaNs of a floating type, or integers that wrap round
  FOR_EACH_VECTOR(i, count) {
    const V(IN) value = loadIn(in + i, count - i);
    storeOut(cast(value, &wrapped), out + i, count - i);
#if IN_FLOATING && !OUT_FLOATING
    misfits = value != value ? SPLAT(IN, 1) : misfits;
#elif !IN_FLOATING && !CLAMP
    misfits = keepWrapped(value, misfits);
#endif
  }
#if !OUT_FLOATING
  if (ANY(misfits != SPLAT(IN, 0))) *(IN_FLOATING ? &flags->metNan : &flags->wrapped) = 1;
  if (ANY(wrapped != 0)) flags->wrapped = 1;
#endif
}
