#include "gpu/device_list.h"

#include <algorithm>
#include <tuple>

#include "core/text.h"
#include "gpu/opencl.h"
#include "gpu/registry.h"

namespace gput::gpu {
namespace {

// Work items that share a row in projectAlong.
constexpr size_t kSmallestTeam = 4;

// OpenCL 1.1 may refuse the question.
bool hasDoubles(const cl::Device& device) {
  cl_device_fp_config config = 0;
  clGetDeviceInfo(device(), CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, nullptr);
  return config != 0;
}

DeviceInfo describe(const cl::Device& device, size_t index) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const char* const otherKind = (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "other";
  return {
      .index = index,
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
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
      .roundsDivision =
          (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
  };
}

// A GPU without doubles cannot run every command, so a CPU that has them comes first.
auto merit(const DeviceInfo& device) {
  return std::tuple(device.usable, device.fp64, device.kind == "gpu", device.computeUnits);
}

bool matches(const DeviceInfo& device, const std::string& request) {
  if (const auto index = toInteger(request)) return std::cmp_equal(*index, device.index);
  if (request == "gpu" || request == "cpu") return device.kind == request;
  return lowercase(device.name + '\n' + device.platform).find(request) != std::string::npos;
}

[[noreturn]] void explainNoDevice() {
  // The folder's listing fails too when the process may open no more files.
  const std::vector<Registration> drivers = registeredDrivers();
  if (drivers.empty() && limitsAdvice().empty()) {
    throw Error("no OpenCL driver is installed; install pocl-opencl-icd, or your GPU's driver");
  }
  std::vector<std::string> causes;
  for (const Registration& driver : drivers) {
    std::string cause = driver.loadFailure();
    if (cause.empty() && driver.isFrom("pocl") && limitsAdvice().empty()) {
      cause = "no device; it needs a TMPDIR with 16M free that is writable and not noexec";
    }
    causes.push_back(fmt::format("{}: {}", driver.file.filename().string(),
                                 cause.empty() ? "no device" : cause));
  }
  const std::string limits = limitsAdvice();
  throw Error("no OpenCL driver works{}\n{}",
              limits.empty() ? "; install pocl-opencl-icd, or mend your GPU's driver" : limits,
              causes.empty() ? "none was found; install pocl-opencl-icd" : join(causes, "; "));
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

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> list;
  for (const cl::Device& device : allDevices()) {
    list.push_back(explained([&] { return describe(device, list.size()); }));
  }
  if (list.empty()) explainNoDevice();
  return list;
}

std::vector<DeviceInfo> rankDevices(std::vector<DeviceInfo> devices, std::string_view request) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const DeviceInfo& device : devices) {
    names.push_back(fmt::format("{} ({}, {})", device.index, device.kind, device.name));
  }
  std::erase_if(devices, [&](auto& device) { return !matches(device, lowercase(request)); });
  if (devices.empty()) {
    throw Error("no device matches \"{}\"; `gput devices` lists {}", request, join(names, ", "));
  }
  std::ranges::stable_sort(devices, std::greater(), merit);
  return devices;
}

}  // namespace gput::gpu
