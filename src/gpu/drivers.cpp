#include "gpu/drivers.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/environment.h"
#include "core/text.h"
#include "gpu/binary_cache.h"

namespace gput::gpu {
namespace {

namespace fs = std::filesystem;

// The loader takes one driver from each .icd file in the folder that this names.
constexpr const char* kVendors = "OCL_ICD_VENDORS";

fs::path vendorsFolder() {
  return environment(kVendors).value_or(
      environment("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
}

}  // namespace

Drivers::Drivers() {
  // PoCL lists no device when it cannot write its own cache, as under a read-only home.
  setenv("POCL_CACHE_DIR", (cacheFolder() / "pocl").c_str(), 0);
  // Otherwise PoCL compiles a cached binary once more for each shape of launch.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  // NVIDIA's driver would open eight channels to the GPU, at 15 ms each. One queue needs one.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);

  const fs::path folder = vendorsFolder();
  bool hasNvidia = false;
  bool hasPocl = false;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder, absent)) {
    if (file.extension() != ".icd") continue;
    const std::string name = file.filename();
    hasPocl |= name.starts_with("pocl");
    hasNvidia |= name.starts_with("nvidia");
    if (!name.starts_with("nvidia")) others_.push_back(fs::absolute(file));
  }
  canSpareGpu_ = hasNvidia && hasPocl;
  // Beside other threads it is safe to change a variable, but not to add one.
  if (canSpareGpu_) setenv(kVendors, folder.c_str(), 1);
}

void Drivers::spareGpu() const {
  if (!canSpareGpu_) return;
  const std::string list = join({others_.begin(), others_.end()}, "\n");
  const fs::path folder =
      cacheFolder() / fmt::format("drivers-{:x}", std::hash<std::string>{}(list));
  // Another process may be making the same links.
  std::error_code ignored;
  fs::create_directory(folder, ignored);
  for (const fs::path& file : others_) {
    fs::create_symlink(file, folder / file.filename(), ignored);
    if (!fs::exists(folder / file.filename(), ignored)) return;
  }
  setenv(kVendors, folder.c_str(), 1);
}

}  // namespace gput::gpu
