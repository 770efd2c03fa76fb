#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace gput {

// A cache of reusable buffers, because touching fresh pages costs more than most kernels. A buffer
// returns to the pool when its last shared_ptr is dropped, on any thread.
template <class Buffer>
class Pool {
 public:
  using Allocator = std::function<std::shared_ptr<Buffer>(int64_t bytes)>;
  explicit Pool(Allocator allocate) : allocate_(std::move(allocate)) {}

  // Returns a free buffer of 1 to 1.5 times this size, or else allocates one.
  std::shared_ptr<Buffer> take(int64_t bytes) {
    Entry entry = takeFree(bytes);
    if (!entry.buffer) entry = {allocate_(bytes), bytes};
    return {entry.buffer.get(), [free = free_, entry](Buffer*) {
              const std::scoped_lock lock(free->mutex);
              free->entries.push_front({entry.buffer, entry.bytes, free->takes});
            }};
  }

 private:
  // A buffer that this many calls of take() have passed over is released.
  static constexpr int64_t kMostIdleTakes = 48;

  struct Entry {
    std::shared_ptr<Buffer> buffer;
    int64_t bytes = 0;
    int64_t freedAt = 0;
  };
  struct FreeList {
    std::mutex mutex;
    std::list<Entry> entries;
    int64_t takes = 0;
  };

  Entry takeFree(int64_t bytes) {
    const std::scoped_lock lock(free_->mutex);
    const int64_t oldest = ++free_->takes - kMostIdleTakes;
    free_->entries.remove_if([&](const Entry& entry) { return entry.freedAt < oldest; });
    const auto found = std::ranges::find_if(free_->entries, [&](const Entry& entry) {
      return entry.bytes >= bytes && entry.bytes <= bytes + bytes / 2;
    });
    if (found == free_->entries.end()) return {};
    Entry entry = std::move(*found);
    free_->entries.erase(found);
    return entry;
  }

  Allocator allocate_;
  std::shared_ptr<FreeList> free_ = std::make_shared<FreeList>();
};

}  // namespace gput
