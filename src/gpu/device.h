#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "base/bytes.h"
#include "base/range.h"
#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::gpu {

// Device memory. Each back end derives its own type from this.
struct Memory {};

// A handle to device memory. It is safe to drop while queued commands still use the memory.
using Buffer = std::shared_ptr<const Memory>;

// A callback that gets bytes, which are valid only until it returns.
using Receiver = std::function<void(std::span<const std::byte>)>;

// A pending copy to the host. Call it once, on any thread, to wait for its pieces in order.
using Download = std::function<void(const Receiver&)>;

// The size of a kernel launch: work items in all, rounded up to whole work groups, and per group.
struct LaunchGrid {
  std::array<int64_t, 3> items{1, 1, 1};
  std::array<int64_t, 3> group{1, 1, 1};

  // A device splits a work group that is too large for it. True if the work items along x of a
  // group cooperate, so that a device which would have to split them must throw Error instead.
  bool needsWholeRows = false;
};

// A launch for a kernel that uses FOR_EACH_VECTOR: `count` samples in each row of each plane.
struct Samples {
  int64_t count = 1;
  int64_t rows = 1;
  int64_t planes = 1;
};

struct LocalMemory {
  int64_t bytes = 0;
};

// A strided copy between buffers: `planes` of `rows` of `width` bytes. Offsets are in bytes too.
struct CopyRegion {
  struct Side {
    int64_t start = 0;
    int64_t rowPitch = 0;
    int64_t planePitch = 0;
  };
  int64_t width = 0;
  int64_t rows = 1;
  int64_t planes = 1;
  Side from, to;
};

// A kernel argument: a buffer, local memory, or a value laid out as the kernel declares it.
struct Argument {
  Argument(const Buffer& buffer) : memory(buffer.get()) {}
  Argument(LocalMemory local) : localBytes(local.bytes) {}
  template <class Value, class = std::enable_if_t<std::is_trivially_copyable_v<Value>>>
  Argument(const Value& copied) : value(reinterpret_cast<const char*>(&copied), sizeof copied) {}

  const Memory* memory = nullptr;
  size_t localBytes = 0;
  std::string value;
};

// Converts a number to a kernel argument of a sample type that is known only at run time.
inline Argument scalar(SampleType type, double number) {
  return visitType(type,
                   [&]<class Sample>(Sample) { return Argument(static_cast<Sample>(number)); });
}

// The same for an array argument, or a struct whose fields all have that type.
inline Argument scalars(SampleType type, std::span<const double> numbers) {
  Argument packed(Buffer{});
  for (const double number : numbers) packed.value += scalar(type, number).value;
  return packed;
}

// A CPU or GPU that runs kernels. Commands run in order, and a call may return before its command
// ends. The back ends are in builtin/ and opencl/, and devices.h chooses between them.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }

  // Returns the largest work group for this kernel, a power of two. A launch splits larger groups,
  // so a kernel that depends on its group's size must be given no more. On a CPU groups are of 1.
  virtual int64_t largestGroup(const Program& program, const std::string& kernel) = 0;

  // True if a specialised program should replace a general one: it is precompiled, or the time that
  // it would save one CPU core outweighs compiling it.
  bool shouldSpecialize(const Program& program, double savedNanoseconds = 0);

  // Compiles a program into the on-disk cache unless it is there. Returns true if it compiled.
  virtual bool prepare(const Program& program) = 0;

  virtual Buffer allocate(int64_t bytes) = 0;
  // Allocates a buffer, and fills it with a repeated 32-bit pattern.
  virtual Buffer filled(int64_t bytes, uint32_t pattern) = 0;

  // Returns a read-only buffer of these bytes. To bound memory, it waits if the queue is far ahead.
  virtual Buffer upload(const SharedBytes& host) = 0;

  // Copies a small vector into a new read-only buffer.
  template <class Value>
  Buffer table(const std::vector<Value>& values) {
    return copyOf(std::as_bytes(std::span(values)));
  }

  virtual void copy(const Buffer& from, const Buffer& to, const CopyRegion& block) = 0;
  virtual Download download(const Buffer& buffer, int64_t bytes) = 0;

  virtual void launch(const Program& program, const std::string& kernel, const LaunchGrid& grid,
                      const std::vector<Argument>& arguments) = 0;
  void launch(const Program& program, const std::string& kernel, const Samples& samples,
              const std::vector<Argument>& arguments);

  // Waits for all commands. A device opened for --timing then adds their times to the log.
  virtual void finish() = 0;

 protected:
  explicit Device(DeviceInfo info);

 private:
  virtual bool shouldCompile(const Program& program, double savedNanoseconds) = 0;
  virtual Buffer copyOf(std::span<const std::byte> bytes) = 0;

  DeviceInfo info_;
  Traits traits_;
};

// Waits for a download, and returns its bytes as a vector of values.
template <class Value>
std::vector<Value> receive(const Download& download) {
  std::vector<Value> values;
  download([&](std::span<const std::byte> piece) {
    const size_t known = values.size();
    values.resize(known + piece.size() / sizeof(Value));
    std::memcpy(values.data() + known, piece.data(), piece.size());
  });
  return values;
}

}  // namespace gput::gpu
