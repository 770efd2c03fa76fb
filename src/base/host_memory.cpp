#include "base/host_memory.h"

#include <sys/mman.h>

#include <cstdlib>

#include "base/error.h"
#include "base/host_limits.h"
#include "base/range.h"
#include "base/text.h"

namespace gput {
namespace {

void* allocateAligned(int64_t bytes) {
  constexpr int64_t kHugePage = 2 * kMiB;
  const int64_t alignment = bytes >= kHugePage ? kHugePage : 128;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) {
    throw Error("cannot allocate {} of memory; give a smaller --memory{}", formatByteSize(bytes),
                limitsAdvice());
  }
  if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

class HostMemory final : public std::pmr::memory_resource {
  void* do_allocate(size_t bytes, size_t /*alignment*/) override {
    return allocateAligned(static_cast<int64_t>(bytes));
  }
  void do_deallocate(void* memory, size_t /*bytes*/, size_t /*alignment*/) override {
    std::free(memory);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

std::shared_ptr<std::byte> allocateHost(int64_t bytes) {
  return {static_cast<std::byte*>(allocateAligned(bytes)), std::free};
}

std::pmr::memory_resource* hostMemory() {
  static HostMemory memory;
  return &memory;
}

}  // namespace gput
