#include "io/formats/dicom/toolkit.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/folder.h"
#include "base/host_limits.h"

namespace gput::io::dicom {
namespace {

constexpr const char* kModule = "libgput-dicom.so";

// DCMTK would spend 15 ms on reading a dictionary of every tag, of which the module needs few. This
// runs before main(), since the environment must not change once there are threads.
[[gnu::constructor]] void emptyDictionary() { setenv("DCMDICTPATH", "/dev/null", 1); }

const Toolkit& loadToolkit() {
  std::filesystem::path module = programFolder() / kModule;
  if (!isRegularFile(module)) module = programFolder() / GPUT_MODULE_FOLDER / kModule;
  void* const handle = dlopen(module.c_str(), RTLD_LAZY);
  void* const entry = handle != nullptr ? dlsym(handle, "gputDicomToolkit") : nullptr;
  if (entry == nullptr) {
    const std::string cause = dlerror();
    throw Error("install DCMTK, and {} beside gput, which gput needs for DICOM{}\n{}", kModule,
                limitsAdvice(), cause);
  }
  return **static_cast<const Toolkit* const*>(entry);
}

}  // namespace

const Toolkit& toolkit() {
  static const Toolkit& loaded = loadToolkit();
  return loaded;
}

}  // namespace gput::io::dicom
