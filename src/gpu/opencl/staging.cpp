#include "gpu/opencl/staging.h"

#include <cstring>

#include "base/host_limits.h"
#include "base/thread_pool.h"

namespace gput::gpu {
namespace {

constexpr size_t kBlockBytes = kMiB;

// One core copies from the page cache at an eighth of the speed of the bus.
constexpr int64_t kMostLanes = 8;

std::shared_ptr<std::byte> pin(const cl::CommandQueue& queue, int64_t bytes) {
  cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes);
  void* const mapped =
      queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  return {static_cast<std::byte*>(mapped), [queue = queue, buffer](std::byte* start) {
            clEnqueueUnmapMemObject(queue(), buffer(), start, 0, nullptr, nullptr);
          }};
}

}  // namespace

Staging::Staging(cl::CommandQueue queue)
    : queue_(std::move(queue)),
      pinned_([this](int64_t bytes) { return pin(queue_, bytes); }),
      lanes_(std::min(usableCpus(), kMostLanes)) {}

void Staging::send(std::span<const std::byte> bytes, const cl::Buffer& to) {
  const size_t lanes = std::min(lanes_.size(), bytes.size() / (4 * kBlockBytes) + 1);
  const auto sendShare = [&](size_t lane) {
    const size_t end = bytes.size() * (lane + 1) / lanes;
    for (size_t at = bytes.size() * lane / lanes; at < end; at += kBlockBytes) {
      Pinned& block = lanes_[lane][at / kBlockBytes % 2];
      sendThrough(block, bytes.subspan(at, std::min(kBlockBytes, end - at)), to, at);
    }
  };
  std::vector<Task<void>> helpers;
  for (size_t lane = 1; lane < lanes; ++lane) {
    helpers.push_back(threadPool().submit([&sendShare, lane] { sendShare(lane); }));
  }
  sendShare(0);
  for (Task<void>& helper : helpers) helper.get();
}

PendingRead Staging::fetch(const cl::Buffer& from, Range bytes) {
  const std::shared_ptr<std::byte> block = pinned_.take(bytes.size());
  cl::Event event;
  queue_.enqueueReadBuffer(from, CL_FALSE, bytes.begin, bytes.size(), block.get(), nullptr, &event);
  // After an error the bytes may be dropped while the device still writes them.
  const std::shared_ptr<void> owner(block.get(),
                                    [block, event](void*) { clWaitForEvents(1, &event()); });
  queue_.flush();
  return {{{block.get(), static_cast<size_t>(bytes.size())}, owner}, event};
}

void Staging::sendThrough(Pinned& block, std::span<const std::byte> bytes, const cl::Buffer& to,
                          size_t at) {
  if (!block.memory) block.memory = pinned_.take(kBlockBytes);
  if (block.sent() != nullptr) block.sent.wait();
  std::memcpy(block.memory.get(), bytes.data(), bytes.size());
  queue_.enqueueWriteBuffer(to, CL_FALSE, at, bytes.size(), block.memory.get(), nullptr,
                            &block.sent);
  queue_.flush();
}

}  // namespace gput::gpu
