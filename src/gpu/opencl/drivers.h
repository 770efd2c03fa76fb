#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/opencl/registry.h"
#include "gpu/opencl/scratch_folder.h"

namespace gput::gpu {

// Chooses which OpenCL drivers the process loads, and sets the environment variables they read.
class Drivers {
 public:
  // Construct it before any thread starts, and keep it while any device is in use. `hasFallback` is
  // true if the built-in device can run the job when no driver works.
  Drivers(std::vector<Registration> registered, bool hasFallback);

  // Hides from the OpenCL loader the drivers that crash, and PoCL if `leavesOutPocl`. Call it
  // before devices are listed; only the first call has an effect.
  void prepare(bool leavesOutPocl);

 private:
  [[nodiscard]] bool hasChoice() const;
  [[nodiscard]] bool hasListedLibrary() const;
  // Makes a vendors folder that registers only these drivers. Returns "" on failure.
  [[nodiscard]] std::string folderWith(std::span<const Registration> drivers) const;
  [[nodiscard]] bool crashes(const Registration& driver) const;

  std::vector<Registration> registered_;
  bool hasFallback_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace gput::gpu
