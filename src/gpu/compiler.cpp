#include "gpu/compiler.h"

#include "core/fatal_signals.h"
#include "core/text.h"
#include "core/time_log.h"
#include "gpu/binary_cache.h"

namespace gput::gpu {
namespace {

std::string firstError(const cl::BuildError& failure) {
  for (const auto& [device, log] : failure.getBuildLog()) {
    for (const std::string& line : split(log, '\n')) {
      if (line.find("error") != std::string::npos) return line;
    }
  }
  return "no reason given";
}

// PoCL lets its compiler throw past locks that it holds, after which no call to it returns.
template <class Call>
auto compiling(const Call& call) {
  const std::string outOfMemory = "out of memory while compiling a kernel" + limitsAdvice();
  try {
    return call();
  } catch (const std::bad_alloc&) {
    failAtOnce(outOfMemory);
  }
}

}  // namespace

cl::Kernel& Compiler::kernel(const Program& program, const std::string& name) {
  Built& built = built_[program.identity()];
  if (built.program() == nullptr) built.program = build(program);
  return built.kernels.try_emplace(name, built.program, name.c_str()).first->second;
}

cl::Program Compiler::build(const Program& program) const {
  const Timed timed("build kernels");
  if (program.needsDouble() && !info_.fp64) {
    throw Error(
        "{} has no double precision (fp64), which this command needs; use --device cpu, "
        "with pocl-opencl-icd installed",
        info_.name);
  }
  const std::string source = program.source(cpuTraversal_);
  const char* const options = info_.roundsDivision
                                  ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                  : "-cl-std=CL1.2 -w";
  const std::string key = join({info_.platform, info_.name, info_.driver,
                                device_.getInfo<CL_DEVICE_VERSION>(), options, source},
                               "\n");

  if (const Binary binary = loadBinary(key); !binary.empty()) {
    try {
      cl::Program cached(context_, {device_}, {binary});
      compiling([&] { cached.build(options); });
      return cached;
    } catch (const cl::Error&) {
      // A driver that was updated under the same name refuses its older binaries.
    }
  }

  cl::Program fresh(context_, source);
  try {
    compiling([&] { fresh.build(options); });
  } catch (const cl::BuildError& failure) {
    throw Error("the driver of {} cannot build a kernel; update it, or try another --device{}\n{}",
                info_.name, limitsAdvice(), firstError(failure));
  }
  // LLVM has put in handlers of its own by now.
  handleFatalSignals();
  storeBinary(key, compiling([&] { return fresh.getInfo<CL_PROGRAM_BINARIES>(); }).front());
  return fresh;
}

}  // namespace gput::gpu
