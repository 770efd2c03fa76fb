#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// The table of kernels that are compiled into gput. The build generates it, in catalogue.cpp.
namespace gput::gpu {

struct CompiledKernel {
  // `parameters` lists each parameter's size in bytes, or kBuffer or kLocal, and ends with kEnd.
  static constexpr int32_t kBuffer = -1, kLocal = -2, kEnd = 0;

  size_t program;  // Program::hash of the program that holds the kernel
  std::string_view name;
  bool needsSleef;  // true if it calls the SLEEF maths library, which must be loaded first
  const int32_t* parameters;

  // Runs work items `begin` to `end` of a 3-D grid with these `sizes`, numbered with x fastest.
  // Each argument is the address of a buffer, of local memory or of a value.
  void (*run)(const void* const* arguments, const int64_t* sizes, int64_t begin, int64_t end);
};

struct CompiledSet {
  std::string_view instructionSet;  // as Clang's -march names it
  std::span<const CompiledKernel> kernels;
};

// Returns the kernels for each instruction set, the fastest set first.
std::span<const CompiledSet> compiledSets();

}  // namespace gput::gpu
