#pragma once

#include <span>
#include <vector>

#include "gpu/registry.h"
#include "gpu/scratch_folder.h"

namespace gput::app {

// Which OpenCL drivers the process loads, and what they read from the environment. Loading
// NVIDIA's takes longer than most jobs take on the CPU, even if it is then not used.
class Drivers {
 public:
  // Make it before any thread starts, and keep it while any device works.
  Drivers();

  // Whether both NVIDIA's driver and PoCL are registered.
  [[nodiscard]] bool canSpareGpu() const;

  // Has the loader take those that do not crash. With `sparesGpu` it leaves out NVIDIA's, provided
  // that PoCL works. Call it once, before devices are listed.
  void choose(bool sparesGpu) const;

 private:
  [[nodiscard]] bool hasChoice() const;
  // A vendors folder with these alone. Empty when it cannot be made.
  [[nodiscard]] std::string folderWith(std::span<const gpu::Registration> drivers) const;
  [[nodiscard]] bool crashes(const gpu::Registration& driver) const;

  gpu::ScratchFolder scratch_;
  std::vector<gpu::Registration> registered_ = gpu::registeredDrivers();
};

}  // namespace gput::app
