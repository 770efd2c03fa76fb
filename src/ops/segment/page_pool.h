#pragma once

#include <list>

#include "base/host_memory.h"
#include "base/mapped_file.h"
#include "base/pool.h"
#include "gpu/device.h"

namespace gput::ops {

// Pages of one size in the slots of a device buffer. If there are more pages than slots, the least
// recently used ones wait in a temporary file.
class PagePool {
 public:
  PagePool(gpu::Device& device, SpillOpener openFile, int64_t pageBytes, int64_t pages,
           int64_t slots);

  // Returns the page's slot, which it keeps until as many other pages are fetched as there are
  // slots. `changed` is the bytes that the caller will write. If that is all, none are read in.
  int32_t fetch(int64_t page, Range changed = {});

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }

 private:
  struct Slot {
    int32_t number;
    int64_t page = -1;
    Range changed;
  };

  void save(const Slot& slot);
  void load(const Slot& slot);

  gpu::Device& device_;
  SpillOpener openFile_;
  std::shared_ptr<SpillFile> file_;
  int64_t pageBytes_;
  gpu::Buffer buffer_;
  Pool<std::byte> blocks_{allocateHost};
  std::list<Slot> slots_;                          // the least recently used first
  std::vector<std::list<Slot>::iterator> places_;  // of each page, or the end
};

}  // namespace gput::ops
