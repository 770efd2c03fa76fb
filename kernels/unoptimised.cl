// Oclgrind 21.10 miscounts once the optimiser has combined vectors of booleans. So for the tests
// that run it, the rest of a program that lists this file is compiled as it stands.
#ifdef DETECTS_RACES
#undef INLINE
#define INLINE static
#pragma clang optimize off
#endif
