#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gput::app {

// A kernel's name, and the type of each parameter.
struct Signature {
  std::string name;
  std::vector<std::string> types;
};

// Those of preprocessed OpenCL C.
std::vector<Signature> findKernels(std::string_view source);

// OpenCL C for the `run` and `parameters` of a gpu::CompiledKernel. They are named ENTRY(NAME_run)
// and ENTRY(NAME_parameters), by a macro that the caller defines.
std::string entryFor(const Signature& kernel);

}  // namespace gput::app
