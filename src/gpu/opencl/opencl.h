#pragma once

// The OpenCL C++ bindings and helpers, for use in this folder only.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "base/host_limits.h"
#include "gpu/device.h"

namespace gput::gpu {

struct DriverMemory : Memory {
  explicit DriverMemory(cl::Buffer handle, SharedBytes host = {})
      : buffer(std::move(handle)), supplied(std::move(host)) {}

  cl::Buffer buffer;

  // If the buffer is a read-only view of host memory, that memory. Otherwise empty.
  SharedBytes supplied;
};

// Returns the devices of every working driver, in the order of listOpenClDevices.
std::vector<cl::Device> allDevices();

// Runs OpenCL calls, and turns a cl::Error into an Error that gives the cause and a remedy.
template <class Calls>
decltype(auto) explained(Calls&& calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    switch (error.err()) {
      case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      case CL_INVALID_BUFFER_SIZE:
      case CL_OUT_OF_RESOURCES:
      case CL_OUT_OF_HOST_MEMORY:
        throw Error("the device ran out of memory in {}; give a smaller --memory{}", error.what(),
                    limitsAdvice());
      default:
        throw Error("the OpenCL driver failed in {} with code {}; try another --device",
                    error.what(), error.err());
    }
  }
}

}  // namespace gput::gpu
