// The OpenCL C built-in functions that the kernels' CPU versions call, for the built-in device.
// This file comes before the prelude, in place of a driver's library. Calling a function that is
// missing here fails the build; `barrier` is left out on purpose, since each group is one work
// item.

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUILT_IN

// A kernel is called by its entry. Clang would make a local array one static variable for all
// threads, so local memory is private memory here.
#define kernel static __attribute__((always_inline))
#define local

// These are in work_item.c.
size_t get_global_id(uint dimension);
size_t get_global_size(uint dimension);
void enterWorkItem(const long* sizes, long number);
void enterNextWorkItem(void);
#define get_group_id get_global_id
#define get_local_id(dimension) ((size_t)0)
#define get_local_size(dimension) ((size_t)1)

#define BUILTIN static inline __attribute__((overloadable, always_inline))

// clang-format off
#define FOR_EACH_INTEGER(DO) DO(char) DO(uchar) DO(short) DO(ushort) DO(int) DO(uint) DO(long) DO(ulong)
#define FOR_EACH_SCALAR(DO) FOR_EACH_INTEGER(DO) DO(float) DO(double)

// The prelude's LOAD asks this for the type of a vector, and never calls it.
#define DECLARE_VLOAD(T) \
  __attribute__((overloadable)) T##16 vload16(size_t, const T*); \
  __attribute__((overloadable)) T##16 vload16(size_t, global const T*); \
  __attribute__((overloadable)) T##16 vload16(size_t, constant T*);
FOR_EACH_SCALAR(DECLARE_VLOAD)

#define DEFINE_ORDER(T)                                                  \
  BUILTIN T min(T a, T b) { return b < a ? b : a; }                      \
  BUILTIN T max(T a, T b) { return a < b ? b : a; }                      \
  BUILTIN T clamp(T a, T low, T high) { return min(max(a, low), high); }
#define DEFINE_ORDERS(T)                                                                     \
  DEFINE_ORDER(T) DEFINE_ORDER(T##16)                                                        \
  BUILTIN T##16 min(T##16 a, T b) { return min(a, (T##16)b); }                               \
  BUILTIN T##16 max(T##16 a, T b) { return max(a, (T##16)b); }                               \
  BUILTIN T##16 clamp(T##16 a, T low, T high) { return clamp(a, (T##16)low, (T##16)high); }
FOR_EACH_SCALAR(DEFINE_ORDERS)

#define DEFINE_ANY(T)                                                          \
  BUILTIN int any(T##16 mask) {                                                \
    const ulong2 bytes = as_ulong2(__builtin_convertvector(mask < (T)0, char16)); \
    return (bytes.x | bytes.y) != 0;                                           \
  }
DEFINE_ANY(char) DEFINE_ANY(short) DEFINE_ANY(int) DEFINE_ANY(long)

BUILTIN int isnan(double a) { return a != a; }
BUILTIN uint abs(int a) { return a < 0 ? -(uint)a : a; }
BUILTIN uint clz(uint a) { return a == 0 ? 32 : __builtin_clz(a); }
BUILTIN uint popcount(uint a) { return __builtin_popcount(a); }
BUILTIN ulong popcount(ulong a) { return __builtin_popcountl(a); }

#define DEFINE_ATOMICS(T)                                                                          \
  BUILTIN T atomic_add(volatile global T* at, T value) { return __sync_fetch_and_add(at, value); } \
  BUILTIN T atomic_or(volatile global T* at, T value) { return __sync_fetch_and_or(at, value); }   \
  BUILTIN T atomic_min(volatile global T* at, T value) {                                           \
    return __atomic_fetch_min(at, value, __ATOMIC_RELAXED);                                        \
  }                                                                                                \
  BUILTIN T atomic_max(volatile global T* at, T value) {                                           \
    return __atomic_fetch_max(at, value, __ATOMIC_RELAXED);                                        \
  }                                                                                                \
  BUILTIN T atomic_cmpxchg(volatile global T* at, T old, T value) {                                \
    return __sync_val_compare_and_swap(at, old, value);                                            \
  }
DEFINE_ATOMICS(int) DEFINE_ATOMICS(uint)

// An imported function takes a vector no wider than a register. OF_FLOATS and OF_DOUBLES declare
// that one, and define the wider ones by halves.
#define ONE_OF(T) T a
#define TWO_OF(T) T a, T b
#define THREE_OF(T) T a, T b, T c
#define ONE_OF_PART(part) a.part
#define TWO_OF_PART(part) a.part, b.part
#define THREE_OF_PART(part) a.part, b.part, c.part
#define IMPORT(name, ARITY, T, symbol) __attribute__((overloadable, const)) T name(ARITY(T)) __asm(symbol);
#define BY_HALVES(name, ARITY, T) \
  BUILTIN T name(ARITY(T)) { return (T)(name(ARITY##_PART(lo)), name(ARITY##_PART(hi))); }

#if defined(__AVX512F__)
#define OF_FLOATS(name, ARITY, symbol) IMPORT(name, ARITY, float16, symbol "v16f32")
#define OF_DOUBLES(name, ARITY, symbol) IMPORT(name, ARITY, double8, symbol) BY_HALVES(name, ARITY, double16)
#define LLVM_DOUBLES "v8f64"
#define SLEEF_DOUBLES "d8_u10avx512f"
#elif defined(__AVX2__)
#define OF_FLOATS(name, ARITY, symbol) IMPORT(name, ARITY, float8, symbol "v8f32") BY_HALVES(name, ARITY, float16)
#define OF_DOUBLES(name, ARITY, symbol) \
  IMPORT(name, ARITY, double4, symbol) BY_HALVES(name, ARITY, double8) BY_HALVES(name, ARITY, double16)
#define LLVM_DOUBLES "v4f64"
#define SLEEF_DOUBLES "d4_u10avx2"
#else
#define OF_FLOATS(name, ARITY, symbol) \
  IMPORT(name, ARITY, float4, symbol "v4f32") BY_HALVES(name, ARITY, float8) BY_HALVES(name, ARITY, float16)
#define OF_DOUBLES(name, ARITY, symbol)                                 \
  IMPORT(name, ARITY, double2, symbol) BY_HALVES(name, ARITY, double4)  \
  BY_HALVES(name, ARITY, double8) BY_HALVES(name, ARITY, double16)
#define LLVM_DOUBLES "v2f64"
#define SLEEF_DOUBLES "d2_u10advsimd"
#endif

// Each is one instruction, exactly rounded.
#define FROM_LLVM(name, ARITY)                        \
  IMPORT(name, ARITY, float, "llvm." #name ".f32")    \
  IMPORT(name, ARITY, double, "llvm." #name ".f64")   \
  OF_FLOATS(name, ARITY, "llvm." #name ".")           \
  OF_DOUBLES(name, ARITY, "llvm." #name "." LLVM_DOUBLES)
FROM_LLVM(fma, THREE_OF) FROM_LLVM(sqrt, ONE_OF) FROM_LLVM(fabs, ONE_OF)
FROM_LLVM(floor, ONE_OF) FROM_LLVM(ceil, ONE_OF)

// SLEEF's "finz" functions are within 1 ulp, and give the same bits on every CPU with FMA.
#define FROM_SLEEF(name, ARITY) OF_DOUBLES(name, ARITY, "Sleef_finz_" #name SLEEF_DOUBLES)
FROM_SLEEF(sin, ONE_OF) FROM_SLEEF(cos, ONE_OF) FROM_SLEEF(tan, ONE_OF)
FROM_SLEEF(asin, ONE_OF) FROM_SLEEF(acos, ONE_OF) FROM_SLEEF(atan, ONE_OF) FROM_SLEEF(atan2, TWO_OF)
FROM_SLEEF(exp, ONE_OF) FROM_SLEEF(expm1, ONE_OF) FROM_SLEEF(cbrt, ONE_OF) FROM_SLEEF(erf, ONE_OF)
FROM_SLEEF(log, ONE_OF) FROM_SLEEF(log2, ONE_OF) FROM_SLEEF(log10, ONE_OF)
    // clang-format on

    // SLEEF's own overflows from 1e307, where adding 1 changes nothing.
    OF_DOUBLES(modestLog1p, ONE_OF, "Sleef_finz_log1p" SLEEF_DOUBLES) BUILTIN double16
    log1p(double16 a) {
  const double16 modest = modestLog1p(a);
  return any(a > 1e300) ? (a > 1e300 ? log(a) : modest) : modest;
}
