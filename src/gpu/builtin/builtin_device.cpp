#include "gpu/builtin/builtin_device.h"

#include <malloc.h>
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cwchar>

#include "base/environment.h"
#include "base/error.h"
#include "base/host_limits.h"
#include "base/host_memory.h"
#include "base/lazy_library.h"
#include "base/pool.h"
#include "base/thread_pool.h"
#include "base/time_log.h"
#include "gpu/builtin/catalogue.h"

#ifdef __x86_64__
// glibc's header is written for C.
#define _Bool bool  // NOLINT(clang-diagnostic-reserved-macro-identifier)
#include <sys/platform/x86.h>
#endif

namespace gput::gpu {
namespace {

// A kernel whose buffers total this many bytes is worth waking other threads for at once.
constexpr int64_t kLongWorkBytes = kMiB;

constexpr int64_t kCacheLine = 64;

// The alignment of local memory and of arguments passed by value: enough for any vector.
constexpr int64_t kArgumentAlignment = 128;

struct HostMemory : Memory {
  explicit HostMemory(SharedBytes shared) : host(std::move(shared)) {}
  SharedBytes host;
};

std::span<std::byte> bytesIn(const Memory& memory) {
  const std::span bytes = static_cast<const HostMemory&>(memory).host.bytes;
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

// True if this CPU and its system can run code for "x86-64-v3", "x86-64-v4" or "armv8-a".
bool cpuSupports(std::string_view instructionSet) {
#ifdef __x86_64__
  // glibc has asked the CPU already, which is slow in a virtual machine, and heeds GLIBC_TUNABLES.
  const bool hasV3 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                     CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) &&
                     CPU_FEATURE_ACTIVE(F16C) && CPU_FEATURE_ACTIVE(LZCNT) &&
                     CPU_FEATURE_ACTIVE(MOVBE);
  const bool hasV4 = hasV3 && CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                     CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                     CPU_FEATURE_ACTIVE(AVX512VL);
  return instructionSet == "x86-64-v4" ? hasV4 : hasV3;
#else
  return instructionSet == "armv8-a";
#endif
}

const CompiledSet* fastestSet() {
  for (const CompiledSet& set : compiledSets()) {
    if (cpuSupports(set.instructionSet)) return &set;
  }
  return nullptr;
}

int32_t parameterFor(const Argument& argument) {
  if (!argument.value.empty()) return static_cast<int32_t>(argument.value.size());
  return argument.localBytes != 0 ? CompiledKernel::kLocal : CompiledKernel::kBuffer;
}

void checkLaunch(const CompiledKernel& kernel, const LaunchGrid& grid,
                 const std::vector<Argument>& arguments) {
  const auto require = [&](bool holds, const std::string& otherwise) {
    if (!holds) throw std::logic_error(fmt::format("kernel {}: {}", kernel.name, otherwise));
  };
  require(grid.group == LaunchGrid().group, "a group must be one work item");
  size_t count = 0;
  while (kernel.parameters[count] != CompiledKernel::kEnd) ++count;
  require(arguments.size() == count, "the number of arguments is wrong");
  const auto misfit =
      std::ranges::mismatch(arguments, std::span(kernel.parameters, count), {}, parameterFor);
  if (misfit.in1 == arguments.end()) return;
  require(false, fmt::format("argument {} does not fit", misfit.in1 - arguments.begin() + 1));
}

// Returns this thread's reusable buffer for local memory and arguments passed by value.
std::byte* threadArena(int64_t bytes) {
  thread_local std::shared_ptr<std::byte> arena;
  thread_local int64_t capacity = 0;
  if (bytes > capacity) arena = allocateHost(capacity = bytes);
  return arena.get();
}

// Returns the addresses that CompiledKernel::run takes. They last until this thread's next call.
std::vector<const void*> addressesOf(const std::vector<Argument>& arguments) {
  const auto roomFor = [](const Argument& argument) {
    return roundUp(static_cast<int64_t>(argument.localBytes + argument.value.size()),
                   kArgumentAlignment);
  };
  int64_t total = 0;
  for (const Argument& argument : arguments) total += roomFor(argument);
  std::byte* room = threadArena(total);
  std::vector<const void*> addresses;
  addresses.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    if (roomFor(argument) == 0) {
      addresses.push_back(argument.memory ? bytesIn(*argument.memory).data() : nullptr);
    } else {
      argument.value.copy(reinterpret_cast<char*>(room), argument.value.size());
      addresses.push_back(std::exchange(room, room + roomFor(argument)));
    }
  }
  return addresses;
}

// Each command is complete when its call returns, so buffers are plain memory.
class BuiltInDevice : public Device {
 public:
  BuiltInDevice(const DeviceInfo& info, bool timed)
      : Device(info), kernels_(fastestSet()->kernels), timed_(timed) {}

  int64_t largestGroup(const Program&, const std::string&) override { return 1; }

  bool prepare(const Program&) override { return false; }

  Buffer allocate(int64_t bytes) override {
    const std::shared_ptr<std::byte> block = blocks_.take(bytes);
    // A reused buffer may be larger than asked, and AddressSanitizer should guard the surplus.
    ASAN_POISON_MEMORY_REGION(block.get(), malloc_usable_size(block.get()));
    ASAN_UNPOISON_MEMORY_REGION(block.get(), bytes);
    return upload({{block.get(), static_cast<size_t>(bytes)}, block});
  }

  Buffer filled(int64_t bytes, uint32_t pattern) override {
    const int64_t words = ceilDiv(bytes, sizeof pattern);
    Buffer buffer = allocate(words * int64_t{sizeof pattern});
    auto* const first = reinterpret_cast<wchar_t*>(bytesIn(*buffer).data());
    static_assert(sizeof(wchar_t) == sizeof pattern);
    inPieces(words, sizeof pattern, [&](int64_t begin, int64_t end) {
      std::wmemset(first + begin, static_cast<wchar_t>(pattern), end - begin);
    });
    return buffer;
  }

  Buffer upload(const SharedBytes& host) override { return std::make_shared<HostMemory>(host); }

  void copy(const Buffer& from, const Buffer& to, const CopyRegion& block) override {
    const Stopwatch stopwatch;
    if (block.width <= kCacheLine) {
      copyShortRows(from, to, block);
    } else {
      copyLongRows(from, to, block);
    }
    if (timed_) timeLog().add("join tiles", stopwatch.milliseconds());
  }

  Download download(const Buffer& buffer, int64_t bytes) override {
    return [buffer, bytes](const Receiver& take) { take(bytesIn(*buffer).first(bytes)); };
  }

  void launch(const Program& program, const std::string& name, const LaunchGrid& grid,
              const std::vector<Argument>& arguments) override {
    const CompiledKernel& kernel = find(program, name);
    checkLaunch(kernel, grid, arguments);
    if (kernel.needsSleef) lazy::sleef.load();
    int64_t bytes = 0;
    for (const Argument& argument : arguments) {
      if (argument.memory) bytes += std::ssize(bytesIn(*argument.memory));
    }
    const Stopwatch stopwatch;
    threadPool().parallelFor(grid.items[0] * grid.items[1] * grid.items[2], bytes >= kLongWorkBytes,
                             [&](int64_t begin, int64_t end) {
                               kernel.run(addressesOf(arguments).data(), grid.items.data(), begin,
                                          end);
                             });
    if (timed_) timeLog().add("kernel " + name, stopwatch.milliseconds());
  }

  void finish() override {}

 private:
  bool shouldCompile(const Program&, double) override { return false; }

  Buffer copyOf(std::span<const std::byte> bytes) override {
    Buffer buffer = allocate(std::ssize(bytes));
    std::copy_n(bytes.data(), bytes.size(), bytesIn(*buffer).data());
    return buffer;
  }

  [[nodiscard]] const CompiledKernel& find(const Program& program, std::string_view name) const {
    const size_t hash = program.hash();
    for (const CompiledKernel& kernel : kernels_) {
      if (kernel.program == hash && kernel.name == name) return kernel;
    }
    throw std::logic_error(fmt::format("kernel {} is not in the program set", name));
  }

  static void copyLongRows(const Buffer& from, const Buffer& to, const CopyRegion& block) {
    inPieces(block.width * block.rows * block.planes, 1, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin / block.width; row * block.width < end; ++row) {
        const Range part = (Range{begin, end} + -row * block.width).within({0, block.width});
        const auto partIn = [&](const Buffer& buffer, const CopyRegion::Side& side) {
          const int64_t start =
              side.start + row / block.rows * side.planePitch + row % block.rows * side.rowPitch;
          return bytesIn(*buffer).subspan(start + part.begin, part.size()).data();
        };
        std::memcpy(partIn(to, block.to), partIn(from, block.from), part.size());
      }
    });
  }

  // As for a slice across the first axis. Each row costs a cache miss, so they are fetched ahead.
  static void copyShortRows(const Buffer& from, const Buffer& to, const CopyRegion& block) {
    constexpr int64_t kAhead = 16;
    const auto spanOf = [&](const Buffer& buffer, const CopyRegion::Side& side) {
      return bytesIn(*buffer)
          .subspan(side.start, (block.planes - 1) * side.planePitch +
                                   (block.rows - 1) * side.rowPitch + block.width)
          .data();
    };
    const std::byte* const first = spanOf(from, block.from);
    std::byte* const target = spanOf(to, block.to);
    inPieces(block.rows * block.planes, 4 * kCacheLine, [&](int64_t begin, int64_t end) {
      int64_t plane = begin / block.rows;
      for (int64_t row = begin % block.rows; begin < end; ++begin) {
        const std::byte* const source =
            first + plane * block.from.planePitch + row * block.from.rowPitch;
        if (row + kAhead < block.rows) __builtin_prefetch(source + kAhead * block.from.rowPitch);
        std::memcpy(target + plane * block.to.planePitch + row * block.to.rowPitch, source,
                    block.width);
        if (++row == block.rows) {
          row = 0;
          ++plane;
        }
      }
    });
  }

  // Runs `body` in parallel on ranges of `count` elements, each long enough to copy at full speed.
  template <class Body>
  static void inPieces(int64_t count, int64_t elementBytes, const Body& body) {
    const int64_t piece = (64 << 10) / elementBytes;
    threadPool().parallelFor(
        ceilDiv(count, piece), count * elementBytes >= kLongWorkBytes,
        [&](int64_t begin, int64_t end) { body(begin * piece, std::min(end * piece, count)); });
  }

  std::span<const CompiledKernel> kernels_;
  bool timed_;
  Pool<std::byte> blocks_{allocateHost};
};

}  // namespace

std::optional<DeviceInfo> describeBuiltIn() {
  const CompiledSet* const set = fastestSet();
  if (set == nullptr || environment(kTraversalVariable) == "gpu") return std::nullopt;
  return DeviceInfo{.name = fmt::format("built-in {}", set->instructionSet),
                    .platform = "gput",
                    .driver = GPUT_VERSION,
                    .kind = "cpu",
                    .computeUnits = usableCpus(),
                    .memoryBytes = usableMemory(),
                    .maxAllocationBytes = usableMemory(),
                    .localMemoryBytes = kMiB,
                    .isBuiltIn = true,
                    .usable = true,
                    .fp64 = true,
                    .roundsDivision = true};
}

std::unique_ptr<Device> openBuiltIn(const DeviceInfo& info, bool timed) {
  return std::make_unique<BuiltInDevice>(info, timed);
}

}  // namespace gput::gpu
