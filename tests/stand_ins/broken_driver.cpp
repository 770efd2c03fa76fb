// An OpenCL driver with one GPU and the fault that BROKEN_DRIVER names. It builds no kernel.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>

namespace {

bool hasFault(std::string_view name) {
  const char* const fault = std::getenv("BROKEN_DRIVER");
  return fault != nullptr && fault == name;
}

// One object stands for the platform, the device and all else.
cl_icd_dispatch calls{};
cl_icd_dispatch* object = &calls;

template <class Handle>
Handle handle(cl_int* status = nullptr) {
  if (status != nullptr) *status = CL_SUCCESS;
  return reinterpret_cast<Handle>(&object);
}

struct Answer {
  size_t room;
  void* to;
  size_t* size;

  cl_int bytes(const void* from, size_t count) const {
    if (to != nullptr) std::memcpy(to, from, count < room ? count : room);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const char* value) const { return bytes(value, std::strlen(value) + 1); }
  // On a little-endian machine this serves for any narrower number.
  [[nodiscard]] cl_int number(cl_ulong value) const { return bytes(&value, sizeof value); }
  [[nodiscard]] cl_int self() const { return number(reinterpret_cast<cl_ulong>(&object)); }
};

cl_int platformInfo(cl_platform_id, cl_platform_info name, size_t room, void* to, size_t* size) {
  const Answer answer{room, to, size};
  if (name == CL_PLATFORM_EXTENSIONS) return answer.text("cl_khr_icd");
  return answer.text(name == CL_PLATFORM_VERSION ? "OpenCL 1.1 " : "Broken");
}

cl_int deviceInfo(cl_device_id, cl_device_info name, size_t room, void* to, size_t* size) {
  const Answer answer{room, to, size};
  switch (name) {
    case CL_DEVICE_NAME:
      return hasFault("describing") ? CL_OUT_OF_RESOURCES : answer.text("Broken");
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION: return answer.text("OpenCL 1.2 ");
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text(hasFault("version") ? "OpenCL C 1.1 " : "OpenCL C 1.2 ");
    case CL_DEVICE_TYPE: return answer.number(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM: return answer.self();
    case CL_DEVICE_DOUBLE_FP_CONFIG: return answer.number(hasFault("doubles") ? 0 : CL_FP_FMA);
    default: return answer.number(1 << 30);
  }
}

cl_int listOne(cl_uint room, void* to, cl_uint* count) {
  if (count != nullptr) *count = 1;
  return Answer{room * sizeof(void*), to, nullptr}.self();
}

cl_int listPlatforms(cl_uint room, cl_platform_id* to, cl_uint* count) {
  if (hasFault("crash")) std::abort();
  const auto succeed = [](auto) { return CL_SUCCESS; };
  calls.clGetPlatformInfo = platformInfo;
  calls.clGetDeviceInfo = deviceInfo;
  calls.clGetDeviceIDs = [](auto, auto, cl_uint most, cl_device_id* devices, cl_uint* found) {
    return hasFault("listing") ? CL_OUT_OF_HOST_MEMORY : listOne(most, devices, found);
  };
  calls.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
    *status = CL_DEVICE_NOT_AVAILABLE;
    return hasFault("context") ? nullptr : handle<cl_context>(status);
  };
  calls.clCreateCommandQueue = [](auto, auto, auto, cl_int* status) {
    return handle<cl_command_queue>(status);
  };
  calls.clCreateProgramWithSource = [](auto, auto, auto, auto, cl_int* status) {
    return handle<cl_program>(status);
  };
  calls.clBuildProgram = [](auto...) {
    if (!hasFault("memory")) return CL_BUILD_PROGRAM_FAILURE;
    // As PoCL does when LLVM runs out: the program stays locked.
    calls.clReleaseProgram = [](auto) { return pause(); };
    throw std::bad_alloc();
  };
  calls.clGetProgramInfo = [](auto, auto, size_t most, void* value, size_t* size) {
    return Answer{most, value, size}.self();
  };
  calls.clGetProgramBuildInfo = [](auto, auto, auto, size_t most, void* value, size_t* size) {
    return Answer{most, value, size}.text("error: no compiler");
  };
  calls.clGetContextInfo = [](auto, auto, size_t most, void* value, size_t* size) {
    return Answer{most, value, size}.self();
  };
  calls.clRetainDevice = calls.clReleaseDevice = succeed;
  calls.clRetainContext = calls.clReleaseContext = succeed;
  calls.clRetainCommandQueue = calls.clReleaseCommandQueue = calls.clFinish = succeed;
  calls.clRetainProgram = calls.clReleaseProgram = succeed;
  return listOne(room, to, count);
}

}  // namespace

void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(platformInfo);
  return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(listPlatforms) : nullptr;
}
