// `mip` where the rays run along an axis of the volume: the largest trilinear sample of each ray,
// with the same bytes as mip.cl. The host computes the sample positions (stops) once for each axis.
// Along z, only the first and last sample between two planes can win, so the others are left out.

#include "kernels/render/aligned.h"

// Each runs DO(T), for the types that rays take.
#define WITH_SCAN_TYPE(type, DO)     \
  switch (type) {                    \
    case UCHARS: DO(uchar); break;   \
    case SHORTS: DO(short); break;   \
    case USHORTS: DO(ushort); break; \
    default: DO(float);              \
  }
#define IS_FLOATING(T) ((T)0.5f != 0)

// An infinity becomes NaN, which never wins.
#define IF_FINITE(value) fma(value, SPLAT(float, 0), value)

// Lowers `least` to the least finite sample of a volume.
kernel void lowerToSamples(global const void* in, int type, int start, int count,
                           global int* least) {
  local int inGroup;
  V(float) lowest = INFINITY;
  // A GPU's work item has one lane, but reads 16 bytes at a time where they are aligned.
#define LOWER_TO(value) lowest = LESSER(IF_FINITE(value), lowest)
#define LOWER(T)                                                                              \
  {                                                                                           \
    typedef BLOCK_OF(T, 16 / sizeof(T)) AlignedRun;                                           \
    global const T* samples = (global const T*)in + start;                                    \
    const int each = 16 / sizeof(T), blocks = CPU || (size_t)samples % 16 ? 0 : count / each; \
    for (int i = get_global_id(0); i < blocks; i += get_global_size(0)) {                     \
      const AlignedRun block = ((global const AlignedRun*)samples)[i];                        \
      UNROLLED for (int k = 0; k < each; ++k) LOWER_TO(SPLAT(float, block.samples[k]));       \
    }                                                                                         \
    const int rest = count - blocks * each;                                                   \
    FOR_EACH_SHARED(i, rest) {                                                                \
      const V(float) value = CONVERT(float, LOAD_AS(T, samples, count - rest + i, rest - i)); \
      LOWER_TO(value);                                                                        \
    }                                                                                         \
  }
  WITH_SCAN_TYPE(type, LOWER)
  lowerTo(lowest, least, &inGroup);
}
