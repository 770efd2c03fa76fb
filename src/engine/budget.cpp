#include "engine/budget.h"

#include "base/error.h"
#include "base/host_limits.h"
#include "base/range.h"
#include "base/text.h"

namespace gput::engine {
namespace {

// One part in this many of the memory is kept for streams to read ahead into.
constexpr int64_t kReadAheadShare = 4;

int64_t defaultMemory() { return usableMemory() / 4; }

int64_t withoutReadAhead(int64_t memory) { return memory - memory / kReadAheadShare; }

}  // namespace

int64_t Budget::readAheadBytes() const {
  // Up to three operands and the next file of a batch may be reading at once.
  return memory_.value_or(defaultMemory()) / kReadAheadShare / 4;
}

int64_t Budget::tileBytes(const gpu::Traits& traits) const {
  return withoutReadAhead(allowed(traits));
}

int64_t Budget::stretchedTo(int64_t least, const gpu::Traits& traits) const {
  // With nothing to spare, most tiles would be single samples.
  const int64_t ample = least + std::max<int64_t>(least / 4, 1024);
  const int64_t most = withoutReadAhead(std::min(usableMemory(), traits.memoryBytes));
  if (!memory_ && least <= most) return std::min(ample, most);
  throw Error("the least piece of this job does not fit in {}; use --memory {} or more",
              formatByteSize(allowed(traits)),
              formatByteSize(ceilDiv(ample * kReadAheadShare, kReadAheadShare - 1)));
}

int64_t Budget::allowed(const gpu::Traits& traits) const {
  return std::min(memory_.value_or(traits.sharesHostMemory ? defaultMemory() : traits.memoryBytes),
                  traits.memoryBytes);
}

}  // namespace gput::engine
