#include "gpu/program.h"

#include <fmt/ranges.h>

namespace gput::gpu {

Program& Program::define(std::string_view name, std::string_view value) {
  defines_ += fmt::format("#define {} {}\n", name, value);
  return *this;
}

Program& Program::define(std::string_view name, int64_t value) {
  return define(name, std::to_string(value));
}

Program& Program::type(std::string_view name, SampleType type) {
  const std::string prefix(name);
  needsDouble_ |= type == SampleType::Double;
  define(name, shortName(type));
  define(prefix + "_TYPE", static_cast<int64_t>(type));
  define(prefix + "_BITS", 8 * sizeOf(type));
  define(prefix + "_FLOATING", isFloating(type));
  define(prefix + "_SIGNED", lowestValue(type) < 0);
  if (isFloating(type)) return *this;
  const uint64_t highest = ~uint64_t{0} >> (64 - 8 * sizeOf(type) + (lowestValue(type) < 0));
  return define(prefix + "_HIGHEST", fmt::format("(({}){}UL)", name, highest));
}

Program& Program::gpuLanes(int lanes) {
  gpuLanes_ = lanes;
  return *this;
}

Program& Program::withLongAtomics(bool hasThem) {
  needsLongAtomics_ = hasThem;
  return *this;
}

std::string_view Program::missingFeatureOn(const DeviceInfo& device) const {
  if (needsDouble_ && !device.fp64) return "double precision (fp64)";
  return needsLongAtomics_ && !device.longAtomics ? "64-bit atomics" : "";
}

std::string Program::identity() const {
  return fmt::format("{} {}\n{}", fmt::join(files_, " "), gpuLanes_, defines_);
}

std::string Program::source(bool cpuTraversal) const {
  std::string text =
      fmt::format("#define CPU {:d}\n#define LANES {}\n#define RUN {}\n{}", cpuTraversal,
                  lanes(cpuTraversal), cpuTraversal ? kCpuRun : 1, defines_);
  const auto include = [&](std::string_view file) {
    text += fmt::format("#line 1 \"{}.cl\"\n{}", file, embeddedKernel(file));
  };
  include("prelude");
  for (const std::string_view file : files_) include(file);
  return text;
}

}  // namespace gput::gpu
