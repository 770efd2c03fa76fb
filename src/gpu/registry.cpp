#include "gpu/registry.h"

#include <dlfcn.h>

#include <algorithm>
#include <fstream>

#include "core/environment.h"
#include "core/folder.h"
#include "core/text.h"
#include "gpu/opencl.h"

// After the bindings, which choose the version.
#include <CL/cl_icd.h>

namespace gput::gpu {

std::filesystem::path vendorsFolder() {
  return environment(kVendorsVariable)
      .value_or(environment("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
}

bool Registration::isFrom(std::string_view vendor) const {
  if (file != kLibrariesVariable) return file.filename().string().starts_with(vendor);
  return std::filesystem::path(library).filename().string().starts_with("lib" +
                                                                        std::string(vendor));
}

bool Registration::copyTo(const std::filesystem::path& folder) const {
  if (file == kLibrariesVariable) {
    std::ofstream copy(folder / std::filesystem::path(library).filename() += ".icd");
    return (copy << library << std::flush).good();
  }
  std::error_code failure;
  create_symlink(file, folder / file.filename(), failure);
  return !failure;
}

bool Registration::isBlank() const { return library.empty() && std::ifstream(file).is_open(); }

std::string Registration::loadFailure() const {
  if (library.empty()) return "it cannot be read";
  return dlopen(library.c_str(), RTLD_LAZY) == nullptr ? dlerror() : "";
}

bool Registration::offersDevice() const {
  void* const driver = dlopen(library.c_str(), RTLD_LAZY);
  if (library.empty() || driver == nullptr) return false;
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(driver, "clGetExtensionFunctionAddress"));
  if (find == nullptr) return false;
  const auto getPlatforms =
      reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR"));
  cl_platform_id platform = nullptr;
  cl_uint count = 0;
  if (getPlatforms == nullptr || getPlatforms(1, &platform, &count) != CL_SUCCESS || count == 0) {
    return false;
  }
  // Each of a driver's objects begins with its table of functions.
  const cl_icd_dispatch& calls = **reinterpret_cast<cl_icd_dispatch**>(platform);
  return calls.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS &&
         count > 0;
}

std::vector<Registration> registeredDrivers() {
  std::vector<Registration> drivers;
  for (const std::filesystem::path& file : entriesOf(vendorsFolder())) {
    if (file.extension() != ".icd") continue;
    Registration& driver = drivers.emplace_back(Registration{absolute(file)});
    std::ifstream text(file);
    std::getline(text, driver.library);
  }
  std::ranges::sort(drivers, {}, &Registration::file);
  for (const std::string& library : split(environment(kLibrariesVariable).value_or(""), ':')) {
    if (!library.empty()) drivers.push_back({kLibrariesVariable, library});
  }
  return drivers;
}

}  // namespace gput::gpu
