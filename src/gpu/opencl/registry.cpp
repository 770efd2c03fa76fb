#include "gpu/opencl/registry.h"

#include <dlfcn.h>

#include <algorithm>
#include <fstream>

#include "base/environment.h"
#include "base/folder.h"
#include "base/text.h"

namespace gput::gpu {
namespace {

std::string withoutVersion(const std::string& library) {
  return library.substr(0, library.rfind(".so"));
}

}  // namespace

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
    const auto isSame = [&](const Registration& other) {
      return withoutVersion(other.library) == withoutVersion(library);
    };
    if (!library.empty() && std::ranges::none_of(drivers, isSame))
      drivers.push_back({kLibrariesVariable, library});
  }
  return drivers;
}

}  // namespace gput::gpu
