#include "gpu/opencl/opencl_device.h"

#include <bit>
#include <deque>

#include "base/host_memory.h"
#include "base/pool.h"
#include "base/time_log.h"
#include "gpu/opencl/compiler.h"
#include "gpu/opencl/opencl.h"
#include "gpu/opencl/staging.h"

namespace gput::gpu {
namespace {

using Owner = std::shared_ptr<const void>;

const DriverMemory& driverMemory(const Memory& memory) {
  return static_cast<const DriverMemory&>(memory);
}

const cl::Buffer& handleOf(const Buffer& buffer) { return driverMemory(*buffer).buffer; }

// The host memory lives until the driver has done with the buffer.
Buffer wrap(const cl::Context& context, const SharedBytes& host, cl_mem_flags access) {
  cl::Buffer buffer(context, access | CL_MEM_USE_HOST_PTR, host.bytes.size(),
                    const_cast<std::byte*>(host.bytes.data()));
  buffer.setDestructorCallback([](cl_mem, void* owner) { delete static_cast<Owner*>(owner); },
                               new Owner(host.owner));
  return std::make_shared<DriverMemory>(buffer, access == CL_MEM_READ_ONLY ? host : SharedBytes{});
}

PendingRead map(const cl::CommandQueue& queue, const Buffer& buffer, int64_t bytes) {
  cl::Event event;
  void* const mapped =
      queue.enqueueMapBuffer(handleOf(buffer), CL_FALSE, CL_MAP_READ, 0, bytes, nullptr, &event);
  const Owner owner(mapped, [queue = queue, buffer](void* start) {
    clEnqueueUnmapMemObject(queue(), handleOf(buffer)(), start, 0, nullptr, nullptr);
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

class OpenClDevice : public Device {
 public:
  OpenClDevice(const DeviceInfo& info, const cl::Device& device, bool timed)
      : Device(info),
        timed_(timed),
        handle_(device),
        context_(device),
        queue_(context_, device, timed ? CL_QUEUE_PROFILING_ENABLE : 0),
        compiler_(context_, device, info, traits().cpuTraversal) {}

  // The process is about to end, which frees the rest in much less time than the driver takes.
  ~OpenClDevice() override {
    clFinish(queue_());
    clRetainCommandQueue(queue_());
    std::ignore = new (std::nothrow)
        std::tuple(std::move(compiler_), std::move(buffers_), std::move(staging_));
  }

  void tryCompiler() { compiler_.kernel({"probe"}, "probe"); }

  int64_t largestGroup(const Program& program, const std::string& kernel) override {
    const size_t allowed = explained([&] {
      return compiler_.kernel(program, kernel).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handle_);
    });
    return static_cast<int64_t>(std::bit_floor(std::min<size_t>(allowed, info().largestGroup)));
  }

  bool prepare(const Program& program) override {
    return explained([&] { return compiler_.prepare(program); });
  }

  Buffer allocate(int64_t bytes) override {
    return explained([&] { return buffers_.take(bytes); });
  }

  Buffer filled(int64_t bytes, uint32_t pattern) override {
    const int64_t whole = roundUp(bytes, sizeof pattern);
    Buffer buffer = allocate(whole);
    explained([&] { queue_.enqueueFillBuffer(handleOf(buffer), pattern, 0, whole); });
    return buffer;
  }

  Buffer upload(const SharedBytes& host) override {
    return explained([&] {
      if (traits().sharesHostMemory) {
        const cl::Event previous = std::exchange(lastUpload_, {});
        queue_.enqueueMarkerWithWaitList(nullptr, &lastUpload_);
        if (previous() != nullptr) previous.wait();
        return wrap(context_, host, CL_MEM_READ_ONLY);
      }
      const Timed timed("transfer");
      Buffer buffer = allocate(std::ssize(host.bytes));
      staging_.send(host.bytes, handleOf(buffer));
      return buffer;
    });
  }

  void copy(const Buffer& from, const Buffer& to, const CopyRegion& block) override {
    cl::Event* const event = record("join tiles");
    explained([&] {
      if (block.rows * block.planes == 1) {
        queue_.enqueueCopyBuffer(handleOf(from), handleOf(to), block.from.start, block.to.start,
                                 block.width, nullptr, event);
        return;
      }
      using Sizes = std::array<size_t, 3>;
      const auto cornerOf = [](const CopyRegion::Side& side) {
        return Sizes{size_t(side.start % side.rowPitch),
                     size_t(side.start % side.planePitch / side.rowPitch),
                     size_t(side.start / side.planePitch)};
      };
      queue_.enqueueCopyBufferRect(
          handleOf(from), handleOf(to), cornerOf(block.from), cornerOf(block.to),
          Sizes{size_t(block.width), size_t(block.rows), size_t(block.planes)}, block.from.rowPitch,
          block.from.planePitch, block.to.rowPitch, block.to.planePitch, nullptr, event);
    });
  }

  Download download(const Buffer& buffer, int64_t bytes) override {
    // To map them, a driver may write to pages that are read-only.
    if (const SharedBytes& host = driverMemory(*buffer).supplied; !host.bytes.empty()) {
      return [host, bytes](const Receiver& take) { take(host.bytes.first(bytes)); };
    }
    // A CPU's memory is mapped whole. A GPU's comes through staging, one piece ahead.
    const int64_t step = traits().sharesHostMemory ? bytes : Staging::kPieceBytes;
    const auto fetch = [=, this](int64_t at) {
      return explained([&] {
        return traits().sharesHostMemory
                   ? map(queue_, buffer, bytes)
                   : staging_.fetch(handleOf(buffer), Range{at, at + step}.within({0, bytes}));
      });
    };
    return [=, timed = timed_, coming = std::deque{fetch(0)}](const Receiver& take) mutable {
      for (int64_t next = step; !coming.empty(); coming.pop_front(), next += step) {
        if (next < bytes) coming.push_back(fetch(next));
        const PendingRead& piece = coming.front();
        explained([&] { piece.event.wait(); });
        if (timed) logTime("transfer", piece.event);
        take(piece.host.bytes);
      }
    };
  }

  void launch(const Program& program, const std::string& kernel, const LaunchGrid& grid,
              const std::vector<Argument>& arguments) override {
    explained([&] {
      cl::Kernel& built = compiler_.kernel(program, kernel);
      cl_uint position = 0;
      for (const Argument& argument : arguments) {
        if (!argument.value.empty()) {
          built.setArg(position++, argument.value.size(), argument.value.data());
        } else if (argument.localBytes != 0) {
          built.setArg(position++, cl::Local(argument.localBytes));
        } else {
          built.setArg(position++,
                       argument.memory ? driverMemory(*argument.memory).buffer : cl::Buffer());
        }
      }
      std::array<int64_t, 3> items{};
      std::ranges::transform(grid.items, grid.group, items.begin(), roundUp);
      const int64_t most = largestGroup(program, kernel);
      if (grid.needsWholeRows && most < grid.group[0]) {
        throw Error("{} has work groups of at most {}, but this command needs {}; use --device cpu",
                    info().name, most, grid.group[0]);
      }
      const cl::NDRange group = toRange(fitted(grid.group, most));
      queue_.enqueueNDRangeKernel(built, cl::NullRange, toRange(items), group, nullptr,
                                  record("kernel " + kernel));
    });
  }

  void finish() override {
    explained([&] {
      queue_.finish();
      for (const auto& [activity, event] : std::exchange(records_, {})) {
        logTime(activity, event);
      }
    });
  }

 private:
  // Savings add up over the files of a batch. The constants are in nanoseconds.
  bool shouldCompile(const Program& program, double savedNanoseconds) override {
    constexpr double kNoticeable = 10e6;
    constexpr double kCompiling = 1.5e9;
    constexpr int64_t kCoresInGpuUnit = 2;
    const double saved = savings_[program.identity()] += savedNanoseconds;
    const int64_t cores = info().computeUnits * (info().kind == "cpu" ? 1 : kCoresInGpuUnit);
    return traits().specializes == true || saved >= kCompiling * static_cast<double>(cores) ||
           (saved >= kNoticeable && explained([&] { return compiler_.has(program); }));
  }

  Buffer copyOf(std::span<const std::byte> bytes) override {
    return explained([&] {
      return std::make_shared<DriverMemory>(
          cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                     const_cast<std::byte*>(bytes.data())));
    });
  }

  [[nodiscard]] Buffer makeBuffer(int64_t bytes) const {
    if (!traits().sharesHostMemory) {
      return std::make_shared<DriverMemory>(cl::Buffer(context_, CL_MEM_READ_WRITE, size_t(bytes)));
    }
    const std::shared_ptr<std::byte> host = allocateHost(bytes);
    return wrap(context_, {{host.get(), static_cast<size_t>(bytes)}, host}, CL_MEM_READ_WRITE);
  }

  // Where the next command leaves its event, if it is to be timed.
  cl::Event* record(std::string activity) {
    return timed_ ? &records_.emplace_back(std::move(activity), cl::Event()).second : nullptr;
  }

  bool timed_;
  cl::Device handle_;
  cl::Context context_;
  cl::CommandQueue queue_;
  Compiler compiler_;
  Pool<const Memory> buffers_{[this](int64_t bytes) { return makeBuffer(bytes); }};
  Staging staging_{queue_};
  cl::Event lastUpload_;
  std::map<std::string, double> savings_;
  std::deque<std::pair<std::string, cl::Event>> records_;
};

}  // namespace

std::unique_ptr<Device> openOpenCl(const DeviceInfo& info, bool timed, bool triesCompiler) {
  if (!info.usable) throw Error("{} cannot run OpenCL 1.2; use --device cpu", info.name);
  return explained([&] {
    auto device = std::make_unique<OpenClDevice>(info, allDevices()[info.index], timed);
    if (triesCompiler) device->tryCompiler();
    return device;
  });
}

}  // namespace gput::gpu
