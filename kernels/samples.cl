// Samples whose type is an argument. Every work item takes the same branch, which costs little, and
// one program then serves all types.

#include "kernels/samples.h"

#ifdef cl_khr_fp64
#define IF_DOUBLES(code) code
#else
#define IF_DOUBLES(code)
#endif

// clang-format off
#define SMALL_CASES(DO)             \
  case CHARS: DO(char); break;      \
  case UCHARS: DO(uchar); break;    \
  case SHORTS: DO(short); break;    \
  case USHORTS: DO(ushort); break;
#define LARGE_CASES(DO)             \
  case INTS: DO(int); break;        \
  case UINTS: DO(uint); break;      \
  case LONGS: DO(long); break;      \
  case ULONGS: DO(ulong); break;

// Each runs DO(T), where T is the type that `type` stands for.
#define WITH_INTEGER_TYPE(type, DO) switch (type) { SMALL_CASES(DO) LARGE_CASES(DO) }
#define WITH_NARROW_TYPE(type, DO) switch (type) { SMALL_CASES(DO) default: DO(float); }
#define WITH_TYPE(type, DO)                       \
  switch (type) {                                 \
    SMALL_CASES(DO) LARGE_CASES(DO)               \
    IF_DOUBLES(case DOUBLES: DO(double); break;)  \
    default: DO(float);                           \
  }

#define DEFINE_ACCESS(T) DEFINE_LOAD(T##Load, T) DEFINE_STORE(T##Store, T)
DEFINE_ACCESS(char) DEFINE_ACCESS(uchar) DEFINE_ACCESS(short) DEFINE_ACCESS(ushort)
DEFINE_ACCESS(int) DEFINE_ACCESS(uint) DEFINE_ACCESS(long) DEFINE_ACCESS(ulong)
DEFINE_ACCESS(float) IF_DOUBLES(DEFINE_ACCESS(double))
// clang-format on

// Up to `count` samples of type T, from number `at` of an array.
#define LOAD_AS(T, array, at, count) T##Load((global const T*)(array) + (at), count)
#define STORE_AS(T, value, array, at, count) T##Store(value, (global T*)(array) + (at), count)

            INLINE bool isFloating(int type) {
  return type >= FLOATS;
}
INLINE int bytesOf(int type) { return type == FLOATS ? 4 : min(8, 1 << type / 2); }

// These are for integer types.
INLINE bool isSigned(int type) { return type % 2 == 0; }
INLINE int bitsOf(int type) { return 8 << type / 2; }
INLINE ulong highestOf(int type) { return ULONG_MAX >> (64 - bitsOf(type) + isSigned(type)); }
INLINE long lowestOf(int type) { return isSigned(type) ? ~highestOf(type) : 0; }

INLINE V(long) loadInteger(global const void* array, int type, int at, int count) {
  V(long) bits = 0;
#define WIDEN(T) bits = CONVERT(long, LOAD_AS(T, array, at, count))
  WITH_INTEGER_TYPE(type, WIDEN)
  return bits;
}

// Stores the low bits, for a type of up to 32.
INLINE void storeLowBits(V(int) bits, global void* array, int type, int at, int count) {
  if (type <= UCHARS) {
    STORE_AS(uchar, CONVERT(uchar, bits), array, at, count);
  } else if (type <= USHORTS) {
    STORE_AS(ushort, CONVERT(ushort, bits), array, at, count);
  } else {
    STORE_AS(int, bits, array, at, count);
  }
}

// Likewise for any integer type.
INLINE void storeInteger(V(long) bits, global void* array, int type, int at, int count) {
  if (type >= LONGS) {
    STORE_AS(long, bits, array, at, count);
  } else {
    storeLowBits(CONVERT(int, bits), array, type, at, count);
  }
}
