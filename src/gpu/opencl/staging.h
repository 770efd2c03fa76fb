#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/pool.h"
#include "base/range.h"
#include "gpu/opencl/opencl.h"

namespace gput::gpu {

// A read from the device that is in progress. `host` is valid once `event` is complete.
struct PendingRead {
  SharedBytes host;
  cl::Event event;
};

// Copies between the host and a GPU through a few small, reused blocks of pinned memory. Transfers
// from pinned memory are several times faster, but pinning costs more than a transfer.
class Staging {
 public:
  explicit Staging(cl::CommandQueue queue);

  // Queues an upload. It returns when `bytes` has been copied, so the caller may free that.
  void send(std::span<const std::byte> bytes, const cl::Buffer& to);

  // Queues a download of at most kPieceBytes. Any thread may call it.
  PendingRead fetch(const cl::Buffer& from, Range bytes);

  static constexpr int64_t kPieceBytes = 2 * kMiB;

 private:
  struct Pinned {
    std::shared_ptr<std::byte> memory;
    cl::Event sent;
  };

  // One thread's double buffer: it fills one block while the other is transferred.
  using Lane = std::array<Pinned, 2>;

  void sendThrough(Pinned& block, std::span<const std::byte> bytes, const cl::Buffer& to,
                   size_t at);

  cl::CommandQueue queue_;
  Pool<std::byte> pinned_;
  std::vector<Lane> lanes_;
};

}  // namespace gput::gpu
