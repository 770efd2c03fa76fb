#include "kernels/measure.h"
#include "kernels/render/volume.h"

// The type that samples are blended in.
#ifndef WORK
#define WORK float
#endif

// On a GPU, rays read a copy in which each cube is a brick: its samples lie together. Neighbouring
// rays then share cache lines whichever way they run.
#define BRICK (CELL * CELL * CELL)

// A minimum is the maximum of the negated samples.
#define SIGN_OF(measure) ((measure) == MIN ? -1.0f : 1.0f)
#define SUMS(measure) ((measure) >= MEAN)

// An integer in the order of the floats, for atomic_min.
int orderedBits(int bits) { return bits < 0 ? bits ^ INT_MAX : bits; }

// All work items of a group must call it. `inGroup` saves a GPU's atomics from taking turns.
INLINE void lowerTo(V(float) values, global int* least, local int* inGroup) {
  float lanes[LANES];
  STORE(values, lanes);
  FOR_EACH_LANE(lane) lanes[0] = LESSER(lanes[lane], lanes[0]);
  const int bits = orderedBits(as_int(lanes[0] + 0));
#if CPU
  if (bits < atomic_or(least, 0)) atomic_min(least, bits);
#else
  const bool leads = get_local_id(0) == 0 && get_local_id(1) == 0;
  if (leads) *inGroup = bits;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(inGroup, bits);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (leads) atomic_min(least, *inGroup);
#endif
}

// Never past a or b, which is what makes skipping exact. A sample without weight has no effect,
// even if it is not finite.
INLINE V(WORK) blend(V(WORK) a, V(WORK) b, V(WORK) t, bool areFloats) {
  const V(WORK) between = fma(t, b - a, a);
  return t == 1 ? b : (areFloats ? (t == 0 ? a : between) : between);
}

// Along x, blending integers of up to 16 bits is exact even at t = 1.
INLINE V(WORK) blendInRow(V(WORK) a, V(WORK) b, V(WORK) t, bool areFloats) {
  return areFloats ? blend(a, b, t, true) : fma(t, b - a, a);
}

#define DEFINE_GATHER(name, type, result, read)                              \
  INLINE V(result) name(SCATTERED global const type* from, V(int) offsets) { \
    int offset[LANES];                                                       \
    result lanes[LANES];                                                     \
    STORE(offsets, offset);                                                  \
    UNROLLED FOR_EACH_LANE(lane) lanes[lane] = read(from + offset[lane]);    \
    return LOAD(lanes);                                                      \
  }

#define READ_ONE(pointer) (*(pointer))
DEFINE_GATHER(gatherFloats, float, float, READ_ONE)

// On a CPU, small neighbours in x come with one load.
typedef struct __attribute__((packed)) {
  int bits;
} UnalignedInt;
typedef struct __attribute__((packed)) {
  ushort bits;
} UnalignedShort;
// The sample at `pointer` and the next, as the low bits.
#define READ_PAIR(pointer)                                                            \
  (sizeof *(pointer) == 1 ? ((SCATTERED global const UnalignedShort*)(pointer))->bits \
                          : ((SCATTERED global const UnalignedInt*)(pointer))->bits)

INLINE V(WORK) topOf(V(int) word, int bits, bool isSigned) {
  return CONVERT(WORK, isSigned ? word >> (32 - bits) : AS(int, AS(uint, word) >> (32 - bits)));
}

INLINE V(WORK) blendPairs(V(int) pairs, V(WORK) t, int bits, bool isSigned) {
  return blendInRow(topOf(pairs << (32 - bits), bits, isSigned),
                    topOf(pairs << (32 - 2 * bits), bits, isSigned), t, false);
}
