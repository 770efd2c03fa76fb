#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "core/bytes.h"
#include "core/range.h"
#include "gpu/device_list.h"
#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::gpu {

struct Memory;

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

// One device and its queue. Commands run in order, and calls return without waiting for them.
class Device {
 public:
  // Takes the best that starts of the devices which `request` means.
  Device(std::string_view request, bool timed);
  ~Device();

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] const Traits& traits() const;

  // A power of two. A launch splits larger groups, so a kernel whose work depends on the size of
  // its group must be given no more.
  int64_t largestGroup(const Program& program, const std::string& kernel);

  // Whether to use a program that another could stand in for, when it saves one CPU core this long.
  // The savings of a batch add up.
  bool repays(const Program& program, double nanoseconds);

  // Builds it, unless it is cached. Returns whether it had to.
  bool prepare(const Program& program);

  Buffer allocate(int64_t bytes);
  Buffer filled(int64_t bytes, uint32_t pattern);

  // Waits when the queue is far ahead of the device, which bounds the memory in use.
  Buffer upload(const SharedBytes& host);

  template <class Value>
  Buffer table(const std::vector<Value>& values) {
    return copyOf(std::as_bytes(std::span(values)));
  }

  void copy(const Buffer& from, const Buffer& to, const Block& block);
  Download download(const Buffer& buffer, int64_t bytes);

  void launch(const Program& program, const std::string& kernel, const Grid& grid,
              const std::vector<Argument>& arguments);
  void launch(const Program& program, const std::string& kernel, const Samples& samples,
              const std::vector<Argument>& arguments);

  // Waits for all commands. A timed device then adds them to the time log.
  void finish();

 private:
  Buffer copyOf(std::span<const std::byte> bytes);

  struct State;
  std::unique_ptr<State> state_;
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
