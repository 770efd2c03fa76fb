#include "base/fatal_signals.h"
#include "base/lazy_library.h"
#include "base/text.h"
#include "gpu/opencl/opencl.h"
#include "gpu/opencl/opencl_device.h"
#include "gpu/opencl/registry.h"

namespace gput::gpu {
namespace {

// The projectAlong kernel needs work groups of this size on a GPU.
constexpr size_t kSmallestTeam = 4;

// OpenCL 1.1 may refuse the question.
bool hasDoubles(const cl::Device& device) {
  cl_device_fp_config config = 0;
  clGetDeviceInfo(device(), CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, nullptr);
  return config != 0;
}

bool hasLongAtomics(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  return extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
         extensions.find("cl_khr_int64_extended_atomics") != std::string::npos;
}

DeviceInfo describe(const cl::Device& device, size_t index) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const char* const otherKind = (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "other";
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {
      .index = index,
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .platform = platform.getInfo<CL_PLATFORM_NAME>(),
      .vendor = platform.getInfo<CL_PLATFORM_VENDOR>(),
      .driver = device.getInfo<CL_DRIVER_VERSION>(),
      .kind = (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : otherKind,
      .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .memoryBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
      .maxAllocationBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      .localMemoryBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
      .largestGroup = static_cast<int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
      .usable = device.getInfo<CL_DEVICE_AVAILABLE>() != 0 &&
                device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0 &&
                device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() >= "OpenCL C 1.2" &&
                ((type & CL_DEVICE_TYPE_CPU) != 0 ||
                 device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() >= kSmallestTeam),
      .fp64 = hasDoubles(device),
      .longAtomics = hasLongAtomics(device),
      .roundsDivision =
          (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
  };
}

// Returns why the OpenCL loader cannot be loaded, or "" if it can.
std::string loaderFailure() {
  try {
    lazy::opencl.load();
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

std::vector<cl::Device> allDevices() {
  std::vector<cl::Device> devices;
  const auto unlessBroken = [](const auto& calls) {
    try {
      calls();
    } catch (const cl::Error&) {
      // One driver's failure must not hide the others.
    }
  };
  std::vector<cl::Platform> platforms;
  unlessBroken([&] { cl::Platform::get(&platforms); });
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    unlessBroken([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &own); });
    for (const cl::Device& device : own) {
      unlessBroken([&] {
        describe(device, 0);
        devices.push_back(device);
      });
    }
  }
  return devices;
}

std::vector<DeviceInfo> listOpenClDevices() {
  std::vector<DeviceInfo> list;
  if (!loaderFailure().empty()) return list;
  for (const cl::Device& device : allDevices()) {
    list.push_back(explained([&] { return describe(device, list.size()); }));
  }
  // A driver may have put in handlers of its own.
  handleFatalSignals();
  return list;
}

std::string explainNoOpenClDevice(std::string_view wanted) {
  if (const std::string failure = loaderFailure(); !failure.empty()) {
    return "there is no OpenCL loader; " + failure;
  }
  // The folder's listing fails too when the process may open no more files.
  const std::string limits = limitsAdvice();
  const std::vector<Registration> drivers = registeredDrivers();
  if (drivers.empty() && limits.empty()) {
    return fmt::format("no OpenCL driver is installed; install {}", wanted);
  }
  std::vector<std::string> causes;
  for (const Registration& driver : drivers) {
    std::string cause = driver.loadFailure();
    if (cause.empty() && driver.isFrom("pocl") && limits.empty()) {
      cause = "no device; it needs a TMPDIR with 16M free that is writable and not noexec";
    }
    causes.push_back(fmt::format("{}: {}", driver.file.filename().string(),
                                 cause.empty() ? "no device" : cause));
  }
  return fmt::format("no OpenCL driver works{}\n{}",
                     limits.empty() ? fmt::format("; install or mend {}", wanted) : limits,
                     causes.empty() ? "none was found" : join(causes, "; "));
}

}  // namespace gput::gpu
