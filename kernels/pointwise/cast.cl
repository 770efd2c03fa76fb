// Converts samples between types without going through double: for 64-bit integers, which would
// lose digits, and for a device that has no doubles.
kernel void cast(global const void* in, int from, global void* out, int to, int count, int mode,
                 global CastFlags* flags) {
  V(int) misfits = 0, nans = 0;
  FOR_EACH_VECTOR(i, count) {
    if (from == FLOATS) {
      const V(float) value = LOAD_AS(float, in, i, count - i);
      nans |= value != value;
      storeCast(value, out, to, i, count - i, mode, &misfits);
    } else {
      storeCastInteger(loadInteger(in, from, i, count - i), from, out, to, i, count - i, mode,
                       &misfits);
    }
  }
  if (ANY(misfits != 0)) flags->overflowed = 1;
  if (ANY(nans != 0)) flags->metNan = 1;
}
