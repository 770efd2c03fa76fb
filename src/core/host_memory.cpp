#include "core/host_memory.h"

#include <sys/mman.h>

#include <cstdlib>

#include "core/error.h"
#include "core/host_limits.h"
#include "core/range.h"
#include "core/text.h"

namespace gput {

std::shared_ptr<std::byte> allocateHost(int64_t bytes) {
  constexpr int64_t kHugePage = 2 * kMiB;
  const int64_t alignment = bytes >= kHugePage ? kHugePage : 128;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) {
    throw Error("cannot allocate {} of memory; give a smaller --memory{}", formatByteSize(bytes),
                limitsAdvice());
  }
  if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), std::free};
}

}  // namespace gput
