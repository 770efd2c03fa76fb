#include "gpu/opencl/compiler.h"

#include <unistd.h>

#include "base/fatal_signals.h"
#include "base/text.h"
#include "base/time_log.h"
#include "gpu/opencl/binary_cache.h"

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

// If PoCL's compiler throws, it keeps its locks and every later call hangs. So exit at once.
template <class Call>
auto compiling(const Call& call) {
  const std::string outOfMemory = "out of memory while compiling a kernel" + limitsAdvice();
  try {
    return call();
  } catch (const std::bad_alloc&) {
    failAtOnce(outOfMemory);
  }
}

void announce(const Program& program) {
  printNote(fmt::format("compiling the {} kernel, once; {}", program.name(),
                        program.isInSet ? "`gput warm` compiles them all ahead of time"
                                        : "it suits this job better than those of `gput warm`"));
}

}  // namespace

cl::Kernel& Compiler::kernel(const Program& program, const std::string& name) {
  Built& built = built_[program.identity()];
  if (built.program() == nullptr) {
    const Timed timed("build kernels");
    built.program = load(program);
    if (built.program() == nullptr) {
      if (isatty(STDERR_FILENO) != 0) announce(program);
      built.program = compile(program);
    }
  }
  return built.kernels.try_emplace(name, built.program, name.c_str()).first->second;
}

bool Compiler::has(const Program& program) const {
  return built_.contains(program.identity()) || !loadBinary(keyOf(program)).empty();
}

bool Compiler::prepare(const Program& program) const {
  if (load(program)() != nullptr) return false;
  compile(program);
  if (!has(program)) throw Error("{} cannot keep the compiled kernels", cacheFolder().string());
  return true;
}

const char* Compiler::options() const {
  return info_.roundsDivision ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-cl-std=CL1.2 -w";
}

std::string Compiler::keyOf(const Program& program) const {
  return join({info_.platform, info_.name, info_.driver, device_.getInfo<CL_DEVICE_VERSION>(),
               options(), program.source(cpuTraversal_)},
              "\n");
}

cl::Program Compiler::load(const Program& program) const {
  if (const std::string_view lack = program.missingFeatureOn(info_); !lack.empty()) {
    throw Error("{} has no {}, which this command needs; use --device cpu", info_.name, lack);
  }
  const Binary binary = loadBinary(keyOf(program));
  if (binary.empty()) return {};
  try {
    cl::Program cached(context_, {device_}, {binary});
    compiling([&] { cached.build(options()); });
    return cached;
  } catch (const cl::Error&) {
    // A driver that was updated under the same name refuses its older binaries.
    return {};
  }
}

cl::Program Compiler::compile(const Program& program) const {
  cl::Program fresh(context_, program.source(cpuTraversal_));
  try {
    compiling([&] { fresh.build(options()); });
  } catch (const cl::BuildError& failure) {
    throw Error("the driver of {} cannot build a kernel; update it, or try another --device{}\n{}",
                info_.name, limitsAdvice(), firstError(failure));
  }
  // LLVM has put in handlers of its own by now.
  handleFatalSignals();
  storeBinary(keyOf(program),
              compiling([&] { return fresh.getInfo<CL_PROGRAM_BINARIES>(); }).front());
  return fresh;
}

}  // namespace gput::gpu
