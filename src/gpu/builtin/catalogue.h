#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// What src/app/kernel_compiler makes of the program set when gput is built.
namespace gput::gpu {

struct CompiledKernel {
  // In `parameters`, what is not the size of a value.
  static constexpr int32_t kBuffer = -1, kLocal = -2, kEnd = 0;

  size_t program;  // Program::hash
  std::string_view name;
  bool needsSleef;
  const int32_t* parameters;

  // Runs the work items from `begin` to `end`, counted along x first, of a grid of three `sizes`.
  // An argument is the address of a buffer, of local memory or of a value.
  void (*run)(const void* const* arguments, const int64_t* sizes, int64_t begin, int64_t end);
};

struct CompiledSet {
  std::string_view instructionSet;  // as Clang's -march names it
  std::span<const CompiledKernel> kernels;
};

// The fastest first.
std::span<const CompiledSet> compiledSets();

}  // namespace gput::gpu
