// Bytes of 0 or 1 become bits.
INLINE uint bitsOfBytes(ulong bytes) { return bytes * 0x0102040810204080 >> 56; }

#if LANES == 16
typedef ushort LaneBits;
#define BITS_OF(flags) (bitsOfBytes(as_ulong2(flags).x) | bitsOfBytes(as_ulong2(flags).y) << 8)
#else
typedef uchar LaneBits;
#define BITS_OF(flags) bitsOfBytes(as_ulong(flags))
#endif

kernel void pack(global const void* in, int type, global LaneBits* mask, int width, int words,
                 int rows, MaskTest test) {
  const int columns = words * (WORD_BITS / LANES);
  FOR_EACH_IN_ROWS(at, row, column, columns, rows * columns) {
    const int x = column * LANES, count = min(width - x, LANES);
    uint bits = 0;
    if (count > 0) {
      const V(double) value = loadWork(in, type, row * width + x, count);
      const V(char) passes = CONVERT(char, (value > test.above) | (value <= test.atMost)) & (char)1;
      bits = (BITS_OF(passes) ^ -test.inverts) & ((1 << count) - 1);
    }
    mask[at] = bits;
  }
}
