#pragma once

#include <map>
#include <string>

#include "gpu/opencl/opencl.h"
#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::gpu {

// Builds OpenCL programs for one device, once each, from the on-disk cache where it can.
class Compiler {
 public:
  Compiler(cl::Context context, cl::Device device, DeviceInfo info, bool cpuTraversal)
      : context_(std::move(context)),
        device_(std::move(device)),
        info_(std::move(info)),
        cpuTraversal_(cpuTraversal) {}

  cl::Kernel& kernel(const Program& program, const std::string& name);

  // True if the program is built already or is in the cache.
  [[nodiscard]] bool has(const Program& program) const;

  // Compiles the program into the cache unless it is there. Returns true if it compiled.
  bool prepare(const Program& program) const;

 private:
  struct Built {
    cl::Program program;
    std::map<std::string, cl::Kernel> kernels;
  };

  [[nodiscard]] const char* options() const;
  [[nodiscard]] std::string keyOf(const Program& program) const;

  // Builds the program from the cache. Returns a null program if the cache lacks it.
  [[nodiscard]] cl::Program load(const Program& program) const;
  cl::Program compile(const Program& program) const;

  cl::Context context_;
  cl::Device device_;
  DeviceInfo info_;
  bool cpuTraversal_;
  std::map<std::string, Built> built_;
};

}  // namespace gput::gpu
