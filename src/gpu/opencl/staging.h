#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/pool.h"
#include "base/range.h"
#include "gpu/opencl/opencl.h"

namespace gput::gpu {

// Bytes that may be read once the event is complete.
struct Arrival {
  SharedBytes host;
  cl::Event event;
};

// The way to a GPU and back. Transfers from pinned memory are several times faster than from any
// other, but pinning costs more than a transfer, so a few small blocks are used again and again.
class Staging {
 public:
  explicit Staging(cl::CommandQueue queue);

  // Queues the transfer, and returns once it has no more need of `bytes`.
  void send(std::span<const std::byte> bytes, const cl::Buffer& to);

  // Queues the transfer of at most kPieceBytes. Any thread may call it.
  Arrival fetch(const cl::Buffer& from, Range bytes);

  static constexpr int64_t kPieceBytes = 2 * kMiB;

 private:
  struct Pinned {
    std::shared_ptr<std::byte> memory;
    cl::Event sent;
  };

  // One thread's blocks: it fills one while the other travels.
  using Lane = std::array<Pinned, 2>;

  void sendThrough(Pinned& block, std::span<const std::byte> bytes, const cl::Buffer& to,
                   size_t at);

  cl::CommandQueue queue_;
  Pool<std::byte> pinned_;
  std::vector<Lane> lanes_;
};

}  // namespace gput::gpu
