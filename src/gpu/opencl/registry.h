#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gput::gpu {

// The OpenCL loader loads one driver for each .icd file in the folder that this variable names.
inline constexpr const char* kVendorsVariable = "OCL_ICD_VENDORS";
// The CUDA toolkit's loader also takes the libraries that this one lists.
inline constexpr const char* kLibrariesVariable = "OCL_ICD_FILENAMES";

// Returns that folder: the variable's value, or by default /etc/OpenCL/vendors.
std::filesystem::path vendorsFolder();

// One registered driver. Its library may be missing, as after its package was removed.
struct Registration {
  std::filesystem::path file;  // its .icd file, or kLibrariesVariable if that lists it
  std::string library;

  [[nodiscard]] bool isFrom(std::string_view vendor) const;

  // Registers it in another vendors folder. Returns false on failure.
  [[nodiscard]] bool copyTo(const std::filesystem::path& folder) const;

  // True if the .icd file names no library, which hangs the CUDA toolkit's loader.
  [[nodiscard]] bool isBlank() const;

  // Returns why the library does not load, or "" if it does.
  [[nodiscard]] std::string loadFailure() const;
};

// Lists the drivers in vendorsFolder(), sorted by file name, and then those of kLibrariesVariable.
std::vector<Registration> registeredDrivers();

}  // namespace gput::gpu
