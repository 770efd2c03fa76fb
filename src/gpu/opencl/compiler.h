#pragma once

#include <map>
#include <string>

#include "gpu/device_info.h"
#include "gpu/opencl/opencl.h"
#include "gpu/program.h"

namespace gput::gpu {

// Builds each program once, from the binary cache where it can.
class Compiler {
 public:
  Compiler(cl::Context context, cl::Device device, DeviceInfo info, bool cpuTraversal)
      : context_(std::move(context)),
        device_(std::move(device)),
        info_(std::move(info)),
        cpuTraversal_(cpuTraversal) {}

  cl::Kernel& kernel(const Program& program, const std::string& name);

  [[nodiscard]] bool has(const Program& program) const;

  // Makes sure that the cache has it. Returns whether that took compiling.
  bool prepare(const Program& program) const;

 private:
  struct Built {
    cl::Program program;
    std::map<std::string, cl::Kernel> kernels;
  };

  [[nodiscard]] const char* options() const;
  [[nodiscard]] std::string keyOf(const Program& program) const;

  // Null unless the cache has it.
  [[nodiscard]] cl::Program load(const Program& program) const;
  cl::Program compile(const Program& program) const;

  cl::Context context_;
  cl::Device device_;
  DeviceInfo info_;
  bool cpuTraversal_;
  std::map<std::string, Built> built_;
};

}  // namespace gput::gpu
