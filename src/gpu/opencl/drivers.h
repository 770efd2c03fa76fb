#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/opencl/registry.h"
#include "gpu/opencl/scratch_folder.h"

namespace gput::gpu {

// Which OpenCL drivers the process loads, and what they read from the environment.
class Drivers {
 public:
  // Make it before any thread starts, and keep it while any device works. `hasFallback` says
  // that the job can do without them all.
  Drivers(std::vector<Registration> registered, bool hasFallback);

  // Has the loader take those that do not crash. Call it before devices are listed; only the first
  // call counts.
  void prepare(bool leavesOutPocl);

 private:
  [[nodiscard]] bool hasChoice() const;
  // A vendors folder with these alone. Empty when it cannot be made.
  [[nodiscard]] std::string folderWith(std::span<const Registration> drivers) const;
  [[nodiscard]] bool crashes(const Registration& driver) const;

  std::vector<Registration> registered_;
  bool hasFallback_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace gput::gpu
