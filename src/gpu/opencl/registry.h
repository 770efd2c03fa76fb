#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gput::gpu {

// The loader takes one driver from each .icd file in the folder that this variable names.
inline constexpr const char* kVendorsVariable = "OCL_ICD_VENDORS";
// The CUDA toolkit's loader also takes the libraries that this one lists.
inline constexpr const char* kLibrariesVariable = "OCL_ICD_FILENAMES";

std::filesystem::path vendorsFolder();

// One .icd file, or one entry of the list. Removing a driver's package can leave it behind.
struct Registration {
  std::filesystem::path file;  // or the variable's name
  std::string library;

  [[nodiscard]] bool isFrom(std::string_view vendor) const;

  // Makes an .icd file for it in another folder.
  [[nodiscard]] bool copyTo(const std::filesystem::path& folder) const;

  // The CUDA toolkit's loader takes a blank line to name itself, and hangs.
  [[nodiscard]] bool isBlank() const;

  // Why the library does not load. Empty when it does.
  [[nodiscard]] std::string loadFailure() const;
};

// Those in vendorsFolder, by name, and then those of the list.
std::vector<Registration> registeredDrivers();

}  // namespace gput::gpu
