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
#include "gpu/device_info.h"
#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::gpu {

// Each back end has its own kind.
struct Memory {};

// A handle may be dropped while queued commands still use its memory.
using Buffer = std::shared_ptr<const Memory>;

// Takes bytes that last only until it returns.
using Receiver = std::function<void(std::span<const std::byte>)>;

// Hands over bytes that are on their way to the host, piece by piece. Any thread may call it, once.
using Download = std::function<void(const Receiver&)>;

// Work items along each dimension; `items` is rounded up to whole groups.
struct Grid {
  std::array<int64_t, 3> items{1, 1, 1};
  std::array<int64_t, 3> group{1, 1, 1};

  // A device may split a group that is too large for it. Set when each row of a group works as a
  // team, so that a device which cannot hold one must refuse.
  bool hasTeams = false;
};

// A grid for FOR_EACH_VECTOR along each of `rows` rows in `planes` planes.
struct Samples {
  int64_t count = 1;
  int64_t rows = 1;
  int64_t planes = 1;
};

struct LocalMemory {
  int64_t bytes = 0;
};

// Bytes to copy: `planes` of `rows` of `width`.
struct Block {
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

// A number as an argument whose type is known only at run time.
inline Argument scalar(SampleType type, double number) {
  return visitType(type,
                   [&]<class Sample>(Sample) { return Argument(static_cast<Sample>(number)); });
}

// Likewise an array, or a structure whose fields all have that type.
inline Argument scalars(SampleType type, std::span<const double> numbers) {
  Argument packed(Buffer{});
  for (const double number : numbers) packed.value += scalar(type, number).value;
  return packed;
}

// One device and its queue. Commands run in order, and a call may return before its command ends.
// The back ends are in builtin/ and opencl/, and devices.h chooses between them.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }

  // A power of two. A launch splits larger groups, so a kernel whose work depends on the size of
  // its group must be given no more. In the CPU traversal every group is one work item.
  virtual int64_t largestGroup(const Program& program, const std::string& kernel) = 0;

  // Whether to use a specialised program in place of a general one, given the time that it would
  // save one CPU core. A program outside the set must first repay its compiling.
  bool shouldSpecialize(const Program& program, double savedNanoseconds = 0);

  // Compiles a program of the set into the cache, unless it is ready. Returns whether it had to.
  virtual bool prepare(const Program& program) = 0;

  virtual Buffer allocate(int64_t bytes) = 0;
  virtual Buffer filled(int64_t bytes, uint32_t pattern) = 0;

  // Waits when the queue is far ahead of the device, which bounds the memory in use.
  virtual Buffer upload(const SharedBytes& host) = 0;

  template <class Value>
  Buffer table(const std::vector<Value>& values) {
    return copyOf(std::as_bytes(std::span(values)));
  }

  virtual void copy(const Buffer& from, const Buffer& to, const Block& block) = 0;
  virtual Download download(const Buffer& buffer, int64_t bytes) = 0;

  virtual void launch(const Program& program, const std::string& kernel, const Grid& grid,
                      const std::vector<Argument>& arguments) = 0;
  void launch(const Program& program, const std::string& kernel, const Samples& samples,
              const std::vector<Argument>& arguments);

  // Waits for all commands. A timed device has then added them to the time log.
  virtual void finish() = 0;

 protected:
  explicit Device(DeviceInfo info);

 private:
  virtual bool shouldCompile(const Program& program, double savedNanoseconds) = 0;
  virtual Buffer copyOf(std::span<const std::byte> bytes) = 0;

  DeviceInfo info_;
  Traits traits_;
};

// Waits for a download, and gives it as values.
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
