#include "gpu/device.h"

#include <bit>
#include <deque>

#include "core/environment.h"
#include "core/fatal_signals.h"
#include "core/host_memory.h"
#include "core/pool.h"
#include "core/text.h"
#include "core/time_log.h"
#include "gpu/compiler.h"
#include "gpu/opencl.h"
#include "gpu/staging.h"

namespace gput::gpu {
namespace {

using Owner = std::shared_ptr<const void>;

Traits traitsOf(const DeviceInfo& info) {
  // Kernels index with 32 bits, and may step a little past the end before they test.
  constexpr int64_t kLargestBuffer = 2032 * kMiB;
  const bool actsAsCpu = environment("GPUT_TRAVERSAL").value_or(info.kind) == "cpu";
  return {.cpuTraversal = actsAsCpu,
          .sharesHostMemory = actsAsCpu,
          .memoryBytes = info.memoryBytes,
          .largestBuffer = std::min(info.maxAllocationBytes, kLargestBuffer)};
}

// The host memory lives until the driver has done with the buffer.
Buffer wrap(const cl::Context& context, const SharedBytes& host, cl_mem_flags access) {
  cl::Buffer buffer(context, access | CL_MEM_USE_HOST_PTR, host.bytes.size(),
                    const_cast<std::byte*>(host.bytes.data()));
  buffer.setDestructorCallback([](cl_mem, void* owner) { delete static_cast<Owner*>(owner); },
                               new Owner(host.owner));
  return std::make_shared<Memory>(
      Memory{buffer, access == CL_MEM_READ_ONLY ? host : SharedBytes{}});
}

Arrival map(const cl::CommandQueue& queue, const Buffer& buffer, int64_t bytes) {
  cl::Event event;
  void* const mapped =
      queue.enqueueMapBuffer(buffer->buffer, CL_FALSE, CL_MAP_READ, 0, bytes, nullptr, &event);
  const Owner owner(mapped, [queue = queue, buffer](void* start) {
    clEnqueueUnmapMemObject(queue(), buffer->buffer(), start, 0, nullptr, nullptr);
  });
  queue.flush();
  return {{{static_cast<std::byte*>(mapped), static_cast<size_t>(bytes)}, owner}, event};
}

void logTime(std::string_view activity, const cl::Event& event) {
  const cl_ulong nanoseconds = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                               event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  timeLog().add(activity, static_cast<double>(nanoseconds) / 1e6);
}

cl::NDRange toRange(const std::array<int64_t, 3>& sizes) {
  return {static_cast<size_t>(sizes[0]), static_cast<size_t>(sizes[1]),
          static_cast<size_t>(sizes[2])};
}

// Splits a group that is too large along its slowest dimensions, into parts that still tile the
// grid.
std::array<int64_t, 3> fitted(std::array<int64_t, 3> group, int64_t most) {
  for (int64_t& side : group) {
    int64_t part = std::min(side, most);
    while (side % part != 0) --part;
    side = part;
    most /= part;
  }
  return group;
}

}  // namespace

struct Device::State {
  State(const DeviceInfo& chosen, const cl::Device& device, bool isTimed)
      : info(chosen),
        traits(traitsOf(chosen)),
        timed(isTimed),
        handle(device),
        context(device),
        queue(context, device, isTimed ? CL_QUEUE_PROFILING_ENABLE : 0),
        compiler(context, device, chosen, traits.cpuTraversal) {}

  [[nodiscard]] Buffer makeBuffer(int64_t bytes) const {
    if (!traits.sharesHostMemory) {
      return std::make_shared<Memory>(Memory{{context, CL_MEM_READ_WRITE, size_t(bytes)}});
    }
    const std::shared_ptr<std::byte> host = allocateHost(bytes);
    return wrap(context, {{host.get(), static_cast<size_t>(bytes)}, host}, CL_MEM_READ_WRITE);
  }

  // Where the next command leaves its event, if it is to be timed.
  cl::Event* record(std::string activity) {
    return timed ? &records.emplace_back(std::move(activity), cl::Event()).second : nullptr;
  }

  DeviceInfo info;
  Traits traits;
  bool timed;
  cl::Device handle;
  cl::Context context;
  cl::CommandQueue queue;
  Compiler compiler;
  Pool<const Memory> buffers{[this](int64_t bytes) { return makeBuffer(bytes); }};
  Staging staging{queue};
  cl::Event lastUpload;
  std::map<std::string, double> savings;
  std::deque<std::pair<std::string, cl::Event>> records;
};

Device::Device(std::string_view request, bool timed) {
  const Timed startUp("start-up");
  const std::vector<DeviceInfo> ranked = rankDevices(listDevices(), request);
  handleFatalSignals();
  for (const DeviceInfo& info : ranked) {
    const bool isLast = &info == &ranked.back();
    try {
      if (!info.usable) {
        throw Error("{} cannot run OpenCL 1.2; use --device cpu, with pocl-opencl-icd installed",
                    info.name);
      }
      explained([&] {
        state_ = std::make_unique<State>(info, allDevices()[info.index], timed);
        if (!isLast && info.kind != "cpu") state_->compiler.kernel({"probe"}, "probe");
      });
      return;
    } catch (const Error& error) {
      if (isLast || !(&info + 1)->usable) throw;
      printWarning(fmt::format("passed over {}: {}", info.name, split(error.what(), '\n')[0]));
    }
  }
}

Device::~Device() {
  clFinish(state_->queue());
  // The process is about to end, which frees all this in much less time than the driver takes.
  std::ignore = state_.release();
}

const DeviceInfo& Device::info() const { return state_->info; }

const Traits& Device::traits() const { return state_->traits; }

int64_t Device::largestGroup(const Program& program, const std::string& kernel) {
  const size_t allowed = explained([&] {
    return state_->compiler.kernel(program, kernel)
        .getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state_->handle);
  });
  return static_cast<int64_t>(std::bit_floor(std::min<size_t>(allowed, info().largestGroup)));
}

bool Device::repays(const Program& program, double nanoseconds) {
  constexpr double kNoticeable = 10e6;
  constexpr double kCompiling = 1.5e9;
  constexpr int64_t kCoresInGpuUnit = 2;
  const double saved = state_->savings[program.identity()] += nanoseconds;
  if (environment("GPUT_SPECIALIZE") == "1") return true;
  const int64_t cores = info().computeUnits * (info().kind == "cpu" ? 1 : kCoresInGpuUnit);
  return saved >= kNoticeable &&
         (program.isInSet || saved >= kCompiling * static_cast<double>(cores) ||
          explained([&] { return state_->compiler.has(program); }));
}

bool Device::prepare(const Program& program) {
  return explained([&] { return state_->compiler.prepare(program); });
}

Buffer Device::allocate(int64_t bytes) {
  return explained([&] { return state_->buffers.take(bytes); });
}

Buffer Device::filled(int64_t bytes, uint32_t pattern) {
  const int64_t whole = roundUp(bytes, sizeof pattern);
  Buffer buffer = allocate(whole);
  explained([&] { state_->queue.enqueueFillBuffer(buffer->buffer, pattern, 0, whole); });
  return buffer;
}

Buffer Device::copyOf(std::span<const std::byte> bytes) {
  return explained([&] {
    return std::make_shared<Memory>(
        Memory{{state_->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                const_cast<std::byte*>(bytes.data())}});
  });
}

Buffer Device::upload(const SharedBytes& host) {
  return explained([&] {
    if (traits().sharesHostMemory) {
      const cl::Event previous = std::exchange(state_->lastUpload, {});
      state_->queue.enqueueMarkerWithWaitList(nullptr, &state_->lastUpload);
      if (previous() != nullptr) previous.wait();
      return wrap(state_->context, host, CL_MEM_READ_ONLY);
    }
    const Timed timed("transfer");
    Buffer buffer = allocate(std::ssize(host.bytes));
    state_->staging.send(host.bytes, buffer->buffer);
    return buffer;
  });
}

void Device::copy(const Buffer& from, const Buffer& to, const Block& block) {
  cl::Event* const event = state_->record("join tiles");
  explained([&] {
    if (block.rows * block.planes == 1) {
      state_->queue.enqueueCopyBuffer(from->buffer, to->buffer, block.from.start, block.to.start,
                                      block.width, nullptr, event);
      return;
    }
    using Sizes = std::array<size_t, 3>;
    const auto cornerOf = [](const Block::Side& side) {
      return Sizes{size_t(side.start % side.rowPitch),
                   size_t(side.start % side.planePitch / side.rowPitch),
                   size_t(side.start / side.planePitch)};
    };
    state_->queue.enqueueCopyBufferRect(
        from->buffer, to->buffer, cornerOf(block.from), cornerOf(block.to),
        Sizes{size_t(block.width), size_t(block.rows), size_t(block.planes)}, block.from.rowPitch,
        block.from.planePitch, block.to.rowPitch, block.to.planePitch, nullptr, event);
  });
}

Download Device::download(const Buffer& buffer, int64_t bytes) {
  // To map them, a driver may write to pages that are read-only.
  if (!buffer->supplied.bytes.empty()) {
    return
        [host = buffer->supplied, bytes](const Receiver& take) { take(host.bytes.first(bytes)); };
  }
  // A CPU's memory is mapped whole. A GPU's comes through staging, one piece ahead.
  const int64_t step = traits().sharesHostMemory ? bytes : Staging::kPieceBytes;
  const auto fetch = [=, &state = *state_](int64_t at) {
    return explained([&] {
      return state.traits.sharesHostMemory
                 ? map(state.queue, buffer, bytes)
                 : state.staging.fetch(buffer->buffer, Range{at, at + step}.within({0, bytes}));
    });
  };
  return [=, timed = state_->timed, coming = std::deque{fetch(0)}](const Receiver& take) mutable {
    for (int64_t next = step; !coming.empty(); coming.pop_front(), next += step) {
      if (next < bytes) coming.push_back(fetch(next));
      const Arrival& piece = coming.front();
      explained([&] { piece.event.wait(); });
      if (timed) logTime("transfer", piece.event);
      take(piece.host.bytes);
    }
  };
}

void Device::launch(const Program& program, const std::string& kernel, const Grid& grid,
                    const std::vector<Argument>& arguments) {
  explained([&] {
    cl::Kernel& built = state_->compiler.kernel(program, kernel);
    cl_uint position = 0;
    for (const Argument& argument : arguments) {
      if (!argument.value.empty()) {
        built.setArg(position++, argument.value.size(), argument.value.data());
      } else if (argument.localBytes != 0) {
        built.setArg(position++, cl::Local(argument.localBytes));
      } else {
        built.setArg(position++, argument.memory ? argument.memory->buffer : cl::Buffer());
      }
    }
    std::array<int64_t, 3> items{};
    std::ranges::transform(grid.items, grid.group, items.begin(), roundUp);
    const cl::NDRange group = toRange(fitted(grid.group, largestGroup(program, kernel)));
    state_->queue.enqueueNDRangeKernel(built, cl::NullRange, toRange(items), group, nullptr,
                                       state_->record("kernel " + kernel));
  });
}

void Device::launch(const Program& program, const std::string& kernel, const Samples& samples,
                    const std::vector<Argument>& arguments) {
  constexpr int64_t kGpuGroup = 256;
  const bool takesRuns = traits().cpuTraversal;
  const int64_t along =
      ceilDiv(samples.count, program.lanes(takesRuns) * (takesRuns ? Program::kCpuRun : 1));
  Grid grid{{along, samples.rows, samples.planes}};
  if (!takesRuns) {
    const auto width = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::min(kGpuGroup, along)));
    grid.group = {width, std::min(kGpuGroup / width, samples.rows), 1};
  }
  launch(program, kernel, grid, arguments);
}

void Device::finish() {
  explained([&] {
    state_->queue.finish();
    for (const auto& [activity, event] : std::exchange(state_->records, {})) {
      logTime(activity, event);
    }
  });
}

}  // namespace gput::gpu
