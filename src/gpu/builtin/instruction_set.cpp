#include "gpu/builtin/instruction_set.h"

#ifdef __x86_64__
// glibc's header is written for C.
#define _Bool bool  // NOLINT(bugprone-reserved-identifier)
#include <sys/platform/x86.h>
#endif

namespace gput::gpu {

bool cpuSupports(std::string_view instructionSet) {
#ifdef __x86_64__
  // glibc has asked the CPU already, which is slow in a virtual machine, and heeds GLIBC_TUNABLES.
  const bool hasV3 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                     CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) &&
                     CPU_FEATURE_ACTIVE(F16C) && CPU_FEATURE_ACTIVE(LZCNT) &&
                     CPU_FEATURE_ACTIVE(MOVBE);
  const bool hasV4 = hasV3 && CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                     CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                     CPU_FEATURE_ACTIVE(AVX512VL);
  return instructionSet == "x86-64-v4" ? hasV4 : hasV3;
#else
  return instructionSet == "armv8-a";
#endif
}

}  // namespace gput::gpu
