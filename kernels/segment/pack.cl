// Thresholds samples into a bit mask, and has two helpers for label maps.

// Bytes of 0 or 1 become bits.
INLINE uint bitsOfBytes(ulong bytes) { return bytes * 0x0102040810204080 >> 56; }

#if LANES == 16
typedef ushort LaneBits;
#define BITS_OF(flags) (bitsOfBytes(as_ulong2(flags).x) | bitsOfBytes(as_ulong2(flags).y) << 8)
#else
typedef uchar LaneBits;
#define BITS_OF(flags) bitsOfBytes(as_ulong(flags))
#endif

// For whole words of the usual mask, with no rows to count and no doubles to compare.
INLINE void packBytes(global const uchar* in, global LaneBits* mask, int vectors, MaskTest test) {
  // No sample passes a limit that is NaN.
  const short above = floor(clamp(isnan(test.above) ? 256 : test.above, -256.0, 256.0));
  const short atMost = floor(clamp(isnan(test.atMost) ? -256 : test.atMost, -256.0, 256.0));
  FOR_EACH_OWN(at, vectors) {
    PREFETCH(in + (at + 64) * LANES);
    const V(short) value = CONVERT(short, LOAD(in + at * LANES));
    const V(char) passes = CONVERT(char, (value > above) | (value <= atMost)) & (char)1;
    mask[at] = BITS_OF(passes) ^ -test.inverts;
  }
}

// For a signal, whose rows are one sample each: a vector takes that many rows.
INLINE void packColumn(global const void* in, int type, global ulong* mask, int rows,
                       MaskTest test) {
  const int vectorsInWord = WORD_BITS / LANES;
  const int first = get_global_id(0) * RUN / vectorsInWord;
  for (int row = first; row < min(rows, first + RUN / vectorsInWord); row += LANES) {
    const V(double) value = loadWork(in, type, row, rows - row);
    const V(long) passes = (value > test.above) | (value <= test.atMost);
    STORE_AS(long, (passes ^ -(long)test.inverts) & 1, mask, row, rows - row);
  }
}

kernel void pack(global const void* in, int type, global LaneBits* mask, int width, int words,
                 int rows, MaskTest test) {
  if (type == UCHARS && width % WORD_BITS == 0)
    return packBytes(in, mask, rows * (width / LANES), test);
  if (CPU && width == 1) return packColumn(in, type, (global ulong*)mask, rows, test);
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

// ORs into found[0..1] the bits that are set in any sample but 0 and NaN, and into found[2..3] the
// bits that are clear in any. They show whether all such samples are equal.
kernel void surveyBits(global const void* in, int type, int count, global uint* found) {
  const int bytes = bytesOf(type);
  const ulong magnitudes = isFloating(type) ? ULONG_MAX >> (65 - 8 * bytes) : ULONG_MAX;
  const ulong greatest = !isFloating(type) ? ULONG_MAX
                         : type == FLOATS  ? as_uint(INFINITY)
                                           : as_ulong((double)INFINITY);
  ulong set[LANES], clear[LANES];
#define SURVEY(T)                                                                    \
  {                                                                                  \
    V(T) ones = 0, zeros = 0;                                                        \
    FOR_EACH_SHARED(i, count) {                                                      \
      const V(T) bits = LOAD_AS(T, in, i, count - i);                                \
      const V(T) counts = AS(T, (bits & (T)magnitudes) - (T)1 < SPLAT(T, greatest)); \
      ones |= bits & counts;                                                         \
      zeros |= ~bits & counts;                                                       \
    }                                                                                \
    STORE(CONVERT(ulong, ones), set);                                                \
    STORE(CONVERT(ulong, zeros), clear);                                             \
  }
  if (bytes == 1) SURVEY(uchar)
  if (bytes == 2) SURVEY(ushort)
  if (bytes == 4) SURVEY(uint)
  if (bytes == 8) SURVEY(ulong)
  ulong both[2] = {0, 0};
  FOR_EACH_LANE(lane) {
    both[0] |= set[lane];
    both[1] |= clear[lane];
  }
  UNROLLED for (int i = 0; i < 4; ++i) {
    const uint part = both[i / 2] >> i % 2 * 32;
    if (part != 0) atomic_or(found + i, part);
  }
}

// Takes each label from `inside` or `outside`, as the mask says. A null label map is all
// background.
kernel void chooseLabels(global const uchar* mask, global const void* inside,
                         global const void* outside, int type, int count, global void* out) {
  FOR_EACH_VECTOR(i, count) {
    const V(long) isSet = CONVERT(long, LOAD_AS(uchar, mask, i, count - i)) != 0;
    V(long) labels = 0;
    if (inside) labels |= loadLabels(inside, type, i, count - i) & isSet;
    if (outside) labels |= loadLabels(outside, type, i, count - i) & ~isSet;
    storeLabels(labels, out, type, i, count - i);
  }
}
