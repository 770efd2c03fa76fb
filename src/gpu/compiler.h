#pragma once

#include <map>
#include <string>

#include "gpu/device_list.h"
#include "gpu/opencl.h"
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

 private:
  struct Built {
    cl::Program program;
    std::map<std::string, cl::Kernel> kernels;
  };

  [[nodiscard]] cl::Program build(const Program& program) const;

  cl::Context context_;
  cl::Device device_;
  DeviceInfo info_;
  bool cpuTraversal_;
  std::map<std::string, Built> built_;
};

}  // namespace gput::gpu
