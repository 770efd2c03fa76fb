#pragma once

#include <filesystem>
#include <vector>

namespace gput::gpu {

// Which OpenCL drivers the process loads, and what they read from the environment. Loading
// NVIDIA's takes longer than most jobs take on the CPU, even if it is then not used.
class Drivers {
 public:
  // Make it before any thread starts.
  Drivers();

  // Whether both NVIDIA's driver and PoCL are installed.
  [[nodiscard]] bool canSpareGpu() const { return canSpareGpu_; }

  // Leaves NVIDIA's driver unloaded, if it can be spared. Call it before devices are listed.
  void spareGpu() const;

 private:
  std::vector<std::filesystem::path> others_;
  bool canSpareGpu_ = false;
};

}  // namespace gput::gpu
