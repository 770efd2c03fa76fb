#include "engine/budget.h"

#include "core/error.h"
#include "core/host_limits.h"
#include "core/range.h"
#include "core/text.h"

namespace gput::engine {
namespace {

// One part in this many of the memory is kept for streams to read ahead into.
constexpr int64_t kReadAheadShare = 4;

int64_t defaultMemory() { return usableMemory() / 4; }

}  // namespace

int64_t Budget::readAheadBytes() const {
  // Up to three operands and the next file of a batch may be reading at once.
  return std::min(memory_.value_or(defaultMemory()) / kReadAheadShare / 4, 32 * kMiB);
}

int64_t Budget::tileBytes(const gpu::Traits& traits) const {
  return allowed(traits) - allowed(traits) / kReadAheadShare;
}

void Budget::requireRoomFor(int64_t bytes, const gpu::Traits& traits) const {
  const int64_t enough = ceilDiv(bytes * kReadAheadShare, kReadAheadShare - 1);
  if (!memory_ && enough <= std::min(usableMemory(), traits.memoryBytes)) return;
  // With nothing to spare, tiles would be single samples.
  throw Error("the least piece of this job does not fit in {}; use --memory {} or more",
              formatByteSize(allowed(traits)), formatByteSize(enough + enough / 4));
}

int64_t Budget::allowed(const gpu::Traits& traits) const {
  return std::min(memory_.value_or(traits.sharesHostMemory ? defaultMemory() : traits.memoryBytes),
                  traits.memoryBytes);
}

}  // namespace gput::engine
