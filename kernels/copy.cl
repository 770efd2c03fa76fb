// Copies samples, or casts them from IN to OUT, clamping when CLAMP is set.

V(OUT) cast(V(IN) value, global int* metNan) {
#if IN_FLOATING && !OUT_FLOATING
  if (ANY(value != value)) *metNan = 1;
#endif
#if CLAMP && !OUT_FLOATING
  return SATURATE(OUT, value);
#elif CLAMP && IN_BITS > OUT_BITS && IN_FLOATING
  const V(IN) above = GREATER(SPLAT(IN, OUT_LOWEST), value);
  return truncated(LESSER(SPLAT(IN, OUT_HIGHEST), above));
#elif IN_FLOATING
  return truncated(value);
#else
  return CONVERT(OUT, value);
#endif
}

kernel void copy(global const IN* in, global OUT* out, int count, global int* metNan) {
  FOR_EACH_VECTOR(i, count) storeOut(cast(loadIn(in + i, count - i), metNan), out + i, count - i);
}
