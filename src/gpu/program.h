#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "array/sample_type.h"
#include "gpu/device_info.h"

namespace gput::gpu {

// Files of the kernels folder, in order, and the defines that specialise them.
class Program {
 public:
  Program(std::initializer_list<std::string_view> files) : files_(files) {}

  Program& define(std::string_view name, std::string_view value);
  Program& define(std::string_view name, int64_t value);

  // Defines NAME, NAME_TYPE, NAME_BITS, NAME_FLOATING, NAME_SIGNED and, for integers, NAME_HIGHEST.
  Program& type(std::string_view name, SampleType type);

  // The vector width where a GPU runs it. A CPU always takes kCpuLanes.
  Program& gpuLanes(int lanes);

  // Whether it has atomic operations on 64 bits, which OpenCL 1.2 leaves optional.
  Program& withLongAtomics(bool hasThem);

  [[nodiscard]] int lanes(bool cpuTraversal) const { return cpuTraversal ? kCpuLanes : gpuLanes_; }
  [[nodiscard]] bool needsDouble() const { return needsDouble_; }

  // What it needs that the device does not have. Empty when it can run there.
  [[nodiscard]] std::string_view lackOn(const DeviceInfo& device) const;

  // For people: its family.
  [[nodiscard]] std::string_view name() const {
    return files_.back().substr(0, files_.back().find('/'));
  }

  // Tells programs apart at less cost than their source.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] size_t hash() const { return std::hash<std::string>()(identity()); }
  [[nodiscard]] std::string source(bool cpuTraversal) const;

  // Whether ops::programSet has it, so that it is built in and `gput warm` compiles it.
  bool isInSet = true;

  static constexpr int kCpuLanes = 16;

  // How many vectors one work item of a CPU takes in FOR_EACH_VECTOR.
  static constexpr int kCpuRun = 1024;

 private:
  std::vector<std::string_view> files_;
  std::string defines_;
  int gpuLanes_ = 4;
  bool needsDouble_ = false;
  bool needsLongAtomics_ = false;
};

// The text of kernels/NAME.cl, which the build puts into the binary.
std::string_view embeddedKernel(std::string_view name);

}  // namespace gput::gpu
