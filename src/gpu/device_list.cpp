#include "gpu/device_list.h"

#include <tuple>

#include "core/text.h"
#include "gpu/opencl.h"

namespace gput::gpu {
namespace {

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
      .fp64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
      .roundsDivision =
          (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
  };
}

// A GPU without doubles cannot run every command, so a CPU that has them comes first.
auto merit(const DeviceInfo& device) {
  return std::tuple(device.fp64, device.kind == "gpu", device.computeUnits);
}

bool matches(const DeviceInfo& device, const std::string& request) {
  if (const auto index = toInteger(request)) return std::cmp_equal(*index, device.index);
  if (request == "gpu" || request == "cpu") return device.kind == request;
  return lowercase(device.name + '\n' + device.platform).find(request) != std::string::npos;
}

}  // namespace

std::vector<cl::Device> allDevices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  if (platforms.empty()) {
    throw Error("no OpenCL driver is installed; install pocl-opencl-icd, or your GPU's driver");
  }
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  if (devices.empty()) {
    throw Error(
        "the OpenCL drivers list no device; install pocl-opencl-icd, and see that any "
        "POCL_CACHE_DIR is writable");
  }
  return devices;
}

std::vector<DeviceInfo> listDevices() {
  return explained([] {
    std::vector<DeviceInfo> list;
    for (const cl::Device& device : allDevices()) list.push_back(describe(device, list.size()));
    return list;
  });
}

const DeviceInfo& chooseDevice(const std::vector<DeviceInfo>& devices, std::string_view request) {
  const DeviceInfo* best = nullptr;
  std::vector<std::string> names;
  for (const DeviceInfo& device : devices) {
    names.push_back(fmt::format("{} ({}, {})", device.index, device.kind, device.name));
    if (!matches(device, lowercase(request))) continue;
    if (best == nullptr || merit(device) > merit(*best)) best = &device;
  }
  if (best == nullptr) {
    throw Error("no device matches \"{}\"; `gput devices` lists {}", request, join(names, ", "));
  }
  return *best;
}

}  // namespace gput::gpu
