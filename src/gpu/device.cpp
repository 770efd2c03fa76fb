#include "gpu/device.h"

#include <bit>

#include "base/environment.h"

namespace gput::gpu {
namespace {

Traits traitsOf(const DeviceInfo& info) {
  // Kernels index with 32 bits, and may step a little past the end before they test.
  constexpr int64_t kLargestBuffer = 2032 * kMiB;
  const bool actsAsCpu = environment(kTraversalVariable).value_or(info.kind) == "cpu";
  const std::optional<std::string> specializes = environment("GPUT_SPECIALIZE");
  return {.cpuTraversal = actsAsCpu,
          .sharesHostMemory = actsAsCpu,
          .memoryBytes = info.memoryBytes,
          .largestBuffer = std::min(info.maxAllocationBytes, kLargestBuffer),
          .specializes = specializes ? std::optional(specializes != "0") : std::nullopt,
          .raysSkip = environment("GPUT_MIP_SKIP") != "0"};
}

}  // namespace

Device::Device(DeviceInfo info) : info_(std::move(info)), traits_(traitsOf(info_)) {}

bool Device::shouldSpecialize(const Program& program, double savedNanoseconds) {
  if (traits_.specializes == false) return false;
  return program.isInSet || shouldCompile(program, savedNanoseconds);
}

void Device::launch(const Program& program, const std::string& kernel, const Samples& samples,
                    const std::vector<Argument>& arguments) {
  constexpr int64_t kGpuGroup = 256;
  const bool isCpu = traits().cpuTraversal;
  const int64_t along =
      ceilDiv(samples.count, program.lanes(isCpu) * (isCpu ? Program::kCpuRun : 1));
  LaunchGrid grid{{along, samples.rows, samples.planes}};
  if (!isCpu) {
    const auto width = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::min(kGpuGroup, along)));
    grid.group = {width, std::min(kGpuGroup / width, samples.rows), 1};
  }
  launch(program, kernel, grid, arguments);
}

}  // namespace gput::gpu
