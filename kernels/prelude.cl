// This file comes before every kernel. Its macros let one source serve CPUs and GPUs. The host
// defines CPU (1 or 0), LANES (the vector width) and RUN (vectors per work item). On a CPU a work
// item loops over many 16-lane vectors; on a GPU it takes one short vector. Indices have 32 bits.
//
// To give the same bytes on every device, kernels use no contraction, explicit fma, a fixed order
// of summation, and no built-in whose rounding is left open, except the transcendental functions.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// NVIDIA's compiler ignores -w, and counts its warnings on standard error.
#pragma clang diagnostic ignored "-Weverything"

// Clang, compiling for a CPU: for the built-in device, or within PoCL.
#if defined(BUILT_IN) || defined(POCL_DEVICE_ADDRESS_BITS)
#define NATIVE_CLANG
#endif

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

// Code that is written with these works for any number of lanes, one included. The result of a
// comparison may be combined with &, | and !, and used in ?: on lanes of the same width.
#if LANES == 1
#define V(type) type
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#define CONVERT(type, value) JOIN(convert_, type)(value)
#define ANY(mask) (mask)
#elif defined(NATIVE_CLANG)
// PoCL's own built-ins move a vector in pieces of two lanes.
#define V(type) JOIN(type, LANES)
#define LOAD(pointer)                                  \
  ({                                                   \
    __typeof__(JOIN(vload, LANES)(0, pointer)) loaded; \
    __builtin_memcpy(&loaded, pointer, sizeof loaded); \
    loaded;                                            \
  })
#define STORE(value, pointer)                          \
  ({                                                   \
    const __auto_type stored = (value);                \
    __builtin_memcpy(pointer, &stored, sizeof stored); \
  })
#define CONVERT(type, value) __builtin_convertvector(value, V(type))
#define ANY(mask) any(mask)
#else
#define V(type) JOIN(type, LANES)
#define LOAD(pointer) JOIN(vload, LANES)(0, pointer)
#define STORE(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)
#define CONVERT(type, value) JOIN(convert_, V(type))(value)
#define ANY(mask) any(mask)
#endif

// Cheaper than `any` in an inner loop.
#if LANES == 16
#define IS_ANY_SET(mask) \
  ((as_ulong2(CONVERT(char, mask)).x | as_ulong2(CONVERT(char, mask)).y) != 0)
#else
#define IS_ANY_SET ANY
#endif

#define SPLAT(type, value) ((V(type))((type)(value)))
#define AS(type, value) JOIN(as_, V(type))(value)
#define FOR_EACH_LANE(lane) for (int lane = 0; lane < LANES; ++lane)

// For a large function in an inner loop, where a call would pass every vector through memory.
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")

// For a `count` that is constant only once its function is inlined, which is too late for UNROLLED.
#define FOR_EACH_BELOW(i, count, most) UNROLLED for (int i = 0; i < (most); ++i) if (i < (count))

#define OUTLINED static __attribute__((noinline))

// COLD is for functions that seldom run. A CPU keeps one copy out of line, to compile sooner; a GPU
// inlines them, since calls cost it registers. ROLLED_ON_CPU does the same for a long loop.
#if CPU
#define COLD OUTLINED
#define ROLLED_ON_CPU ROLLED
#else
#define COLD INLINE
#define ROLLED_ON_CPU
#endif

// For memory that each lane reads at its own place. It keeps the compiler from using a CPU's gather
// instructions, which are slower than plain loads.
#if CPU
#define SCATTERED volatile
#else
#define SCATTERED
#endif

// PoCL's own prefetch does nothing. Any address is safe.
#if CPU && defined(NATIVE_CLANG)
#define PREFETCH(pointer) __builtin_prefetch((const void*)(size_t)(pointer))
#else
#define PREFETCH(pointer)
#endif

// A minimum and maximum that, unlike the built-ins, are defined for NaN and for -0 and 0: they give
// b.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

// The bits of a / b, at much less cost when b is the same for all: Markstein's correction of a
// product with the reciprocal. It holds only far from overflow and underflow.
#define QUOTIENT(a, b, reciprocal) \
  fma(fma(-((a) * (reciprocal)), b, a), reciprocal, (a) * (reciprocal))

#define PLUS(a, b) ((a) + (b))

// Defines name(vector), which combines the 16 lanes of a vector by halves.
#define DEFINE_FOLD(name, type, COMBINE)                    \
  INLINE type name(JOIN(type, 16) all) {                    \
    const JOIN(type, 8) eight = COMBINE(all.lo, all.hi);    \
    const JOIN(type, 4) four = COMBINE(eight.lo, eight.hi); \
    const JOIN(type, 2) two = COMBINE(four.lo, four.hi);    \
    return COMBINE(two.x, two.y);                           \
  }

// Turns an array of 16 vectors of 16 lanes from rows into columns, by unzipping pairs four times.
#define TRANSPOSE(type, rows)                                                      \
  UNROLLED for (int round = 0; round < 4; ++round) {                               \
    V(type) dealt[16];                                                             \
    UNROLLED for (int pair = 0; pair < 8; ++pair) {                                \
      dealt[pair] = (V(type))((rows)[2 * pair].even, (rows)[2 * pair + 1].even);   \
      dealt[pair + 8] = (V(type))((rows)[2 * pair].odd, (rows)[2 * pair + 1].odd); \
    }                                                                              \
    UNROLLED FOR_EACH_LANE(row)(rows)[row] = dealt[row];                           \
  }

#define QUIET_NAN as_float(0x7fc00000)
#define IS_FINITE(value) ((value) - (value) == 0)

INLINE V(int) laneNumbers(void) {
  int numbers[LANES];
  UNROLLED FOR_EACH_LANE(lane) numbers[lane] = lane;
  return LOAD(numbers);
}

// A CPU's buffers may start at any byte of a mapped file. A GPU moves aligned memory faster.
#define IS_ALIGNED(type, pointer) (!CPU && (size_t)(pointer) % sizeof(V(type)) == 0)

// A GPU moves this in its widest words, where it would split a vector of narrow samples.
#define BLOCK_OF(type, count)                                                   \
  struct __attribute__((aligned(sizeof(type[count]) & -sizeof(type[count])))) { \
    type samples[count];                                                        \
  }

// Defines name(pointer, count), which reads no further than `count` samples. Lanes past the end
// repeat the last one. nameAligned(pointer) reads a whole vector from an aligned place. Where the
// count is a constant, NVIDIA's compiler may merge the two ways into the aligned one.
#define DEFINE_LOAD(name, type)                                       \
  INLINE V(type) name##Aligned(global const type* from) {             \
    typedef BLOCK_OF(type, LANES) AlignedRun;                         \
    const AlignedRun block = *(global const AlignedRun*)from;         \
    return LOAD(block.samples);                                       \
  }                                                                   \
  COLD V(type) name##Few(global const type* from, int count) {        \
    type lanes[LANES];                                                \
    FOR_EACH_LANE(lane) lanes[lane] = from[min(lane, count - 1)];     \
    return LOAD(lanes);                                               \
  }                                                                   \
  INLINE V(type) name(global const type* from, int count) {           \
    if (count < LANES) return name##Few(from, count);                 \
    return IS_ALIGNED(type, from) ? name##Aligned(from) : LOAD(from); \
  }

// Defines name(value, pointer, count), which writes no more than `count` samples.
#define DEFINE_STORE(name, type)                                   \
  COLD void name##Few(V(type) value, global type* to, int count) { \
    type lanes[LANES];                                             \
    STORE(value, lanes);                                           \
    FOR_EACH_LANE(lane) if (lane < count) to[lane] = lanes[lane];  \
  }                                                                \
  INLINE void name(V(type) value, global type* to, int count) {    \
    typedef BLOCK_OF(type, LANES) AlignedRun;                      \
    AlignedRun block;                                              \
    STORE(value, block.samples);                                   \
    if (count < LANES) {                                           \
      name##Few(value, to, count);                                 \
    } else if (IS_ALIGNED(type, to)) {                             \
      *(global AlignedRun*)to = block;                             \
    } else {                                                       \
      STORE(value, to);                                            \
    }                                                              \
  }

#ifdef IN
DEFINE_LOAD(loadIn, IN)
#endif
#ifdef OUT
DEFINE_STORE(storeOut, OUT)
#endif

// Loops over this work item's vectors of `count` samples. Launch the kernel with gpu::Samples.
#define FOR_EACH_VECTOR(i, count)                                                             \
  for (int i = get_global_id(0) * (RUN * LANES), i##End = min(i + RUN * LANES, (int)(count)); \
       i < i##End; i += LANES)

// The same for a launch of any size (see sharedGrid). A work item's share is contiguous on a CPU,
// and interleaved with its neighbours' on a GPU.
#if CPU
#define SHARE(count) ((((count)-1) / (LANES * (int)get_global_size(0)) + 1) * LANES)
#define FOR_EACH_SHARED(i, count)                                                             \
  for (int i = get_global_id(0) * SHARE(count), i##End = min(i + SHARE(count), (int)(count)); \
       i < i##End; i += LANES)
#else
#define FOR_EACH_SHARED(i, count) \
  for (int i = get_global_id(0) * LANES; i < (count); i += get_global_size(0) * LANES)
#endif
