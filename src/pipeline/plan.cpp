#include "pipeline/plan.h"

#include "core/error.h"
#include "core/host_limits.h"
#include "core/text.h"

namespace gput::pipeline {
namespace {

// One part in this many of the memory is kept for streams to read ahead into.
constexpr int64_t kReadAheadShare = 4;

// Slabs of one array that may be alive together: one being made, one in use, one being joined.
constexpr int64_t kSlabsInFlight = 3;

// What running the chain with a given slab size would take.
class Estimate {
 public:
  Estimate(const Chain& chain, const SlabSize& slabSize, bool cpu)
      : cpu_(cpu), asked_(chain.links().size()), revisited_(chain.links().size()) {
    asked_.back() = chain.result().sampleCount();
    for (size_t index = asked_.size(); index-- > 0;) {
      const Link& link = chain.links()[index];
      const int64_t made = link.file ? asked_[index] : addStage(link, slabSize);
      // The last link is written as it comes, not joined.
      if (index + 1 == asked_.size()) asked_[index] = made;
      const int64_t bytes = std::max(asked_[index], made) * sizeOf(link.header().type);
      const bool once = asked_[index] >= link.header().sampleCount();
      bytes_ += bytes * (once ? 2 : kSlabsInFlight);
      largest_ = std::max(largest_, bytes);
    }
  }

  [[nodiscard]] int64_t bytes() const { return bytes_; }
  [[nodiscard]] int64_t largestBuffer() const { return largest_; }
  [[nodiscard]] bool revisited(size_t link) const { return revisited_[link]; }

 private:
  // Returns the most samples that it makes at once. Slabs at the ends lack part of their halo, so
  // it looks in the middle too.
  int64_t addStage(const Link& link, const SlabSize& slabSize) {
    const Stage& stage = *link.stage;
    const auto* const fold = dynamic_cast<const Fold*>(&stage);
    const int64_t total = stage.output.sampleCount();
    const int64_t grains = total / stage.grain;
    int64_t mostMade = 0;
    int64_t scratch = 0;
    int64_t copy = 0;
    for (const int64_t first : {int64_t{0}, grains / 2, grains - 1}) {
      const Range made = slabSize.output(stage, link.inputHeaders, {first * stage.grain, total});
      mostMade = std::max(mostMade, made.size());
      for (size_t input = 0; input < link.inputs.size(); ++input) {
        const Range needed = stage.needs(input, made);
        int64_t taken = needed.size();
        if (fold != nullptr) {
          const Range piece = slabSize.piece(*fold, link.inputHeaders, needed);
          taken = std::min(taken, piece.size() + 2 * fold->halo);
        }
        if (input == 0) scratch = std::max(scratch, stage.scratchBytes(made, taken));
        if (input == 0 && !cpu_) copy = std::max(copy, stage.gpuCopyBytes(taken));
        ask(link, input, taken);
        const bool inOneSlab = taken == link.inputHeaders[input].sampleCount() && first == 0;
        if (stage.goesBack && first == 0 && !inOneSlab) revisited_[link.inputs[input]] = true;
      }
    }
    if (stage.survey && stage.survey->passesLeft() > 0) {
      for (size_t input = 0; input < link.inputs.size(); ++input) {
        ask(link, input, slabSize.surveyed(link.inputHeaders));
        revisited_[link.inputs[input]] = true;
      }
    }
    bytes_ += scratch + copy;
    largest_ = std::max({largest_, scratch / 2, copy});
    return mostMade;
  }

  void ask(const Link& link, size_t input, int64_t samples) {
    int64_t& asked = asked_[link.inputs[input]];
    asked = std::max(asked, std::min(samples, link.inputHeaders[input].sampleCount()));
  }

  bool cpu_;
  std::vector<int64_t> asked_;
  std::vector<bool> revisited_;
  int64_t bytes_ = 0;
  int64_t largest_ = 0;
};

// An array that is read twice is held if it fits. If not, the need passes to what it is made from.
std::vector<Keeping> chooseKeeping(const Chain& chain, std::vector<bool> revisited, int64_t room,
                                   bool cpu) {
  std::vector<Keeping> keeping(revisited.size(), Keeping::Drop);
  for (size_t index = keeping.size(); index-- > 0;) {
    const Link& link = chain.links()[index];
    const bool isStream = link.file && link.file->isStream();
    if (!revisited[index] || (link.file && !isStream && cpu)) continue;
    if (link.header().byteCount() <= room) {
      keeping[index] = Keeping::Hold;
      room -= link.header().byteCount();
    } else if (isStream) {
      keeping[index] = Keeping::Spool;
    } else {
      for (const size_t input : link.inputs) revisited[input] = true;
    }
  }
  return keeping;
}

// Arrays that are swept more than once. A last step that only reports sweeps once for each pass.
std::vector<bool> findRevisited(const Chain& chain, const Estimate& estimate, bool writes) {
  std::vector<bool> revisited;
  for (size_t link = 0; link < chain.links().size(); ++link) {
    revisited.push_back(estimate.revisited(link));
  }
  const Link& last = chain.links().back();
  if (!writes) {
    for (const size_t input : last.inputs) revisited[input] = false;
  }
  return revisited;
}

// A CPU's slabs stay in its cache. A GPU's are few, but not so large as to stall a pipe.
int64_t preferredSlabBytes(const Chain& chain, bool cpu) {
  const auto isStream = [](const Link& link) { return link.file && link.file->isStream(); };
  return (cpu ? 4 : std::ranges::any_of(chain.links(), isStream) ? 64 : 256) * kMiB;
}

int64_t defaultMemory() { return usableMemory() / 4; }

}  // namespace

int64_t readAheadAllowance(std::optional<int64_t> memory) {
  // Up to three operands and the next file of a batch may be reading at once.
  return std::min(memory.value_or(defaultMemory()) / kReadAheadShare / 4, 32 * kMiB);
}

Plan makePlan(const Chain& chain, bool writes, const gpu::Device& device,
              std::optional<int64_t> memory) {
  const gpu::DeviceInfo& info = device.info();
  const int64_t allowed = std::min(
      memory.value_or(device.cpu() ? defaultMemory() : info.memoryBytes), info.memoryBytes);
  const int64_t budget = allowed - allowed / kReadAheadShare;
  const int64_t largestBuffer = std::min(info.maxAllocationBytes, gpu::Device::kLargestBuffer);

  for (SlabSize size{preferredSlabBytes(chain, device.cpu()), std::min(largestBuffer, budget)};;
       size.limitBytes = size.limitBytes * 3 / 4) {
    const Estimate estimate(chain, size, device.cpu());
    if (estimate.bytes() <= budget && estimate.largestBuffer() <= largestBuffer) {
      return {size, chooseKeeping(chain, findRevisited(chain, estimate, writes),
                                  budget - estimate.bytes(), device.cpu())};
    }
    if (size.limitBytes > 0) continue;
    if (estimate.largestBuffer() > largestBuffer) {
      throw Error("one slice with its halo takes {}, but a buffer on this device holds at most {}",
                  formatByteSize(estimate.largestBuffer()), formatByteSize(largestBuffer));
    }
    const int64_t enough = ceilDiv(estimate.bytes() * kReadAheadShare, kReadAheadShare - 1);
    // The default is only a share of what the job may use.
    if (!memory && enough <= std::min(usableMemory(), info.memoryBytes)) {
      return {size, chooseKeeping(chain, findRevisited(chain, estimate, writes), 0, device.cpu())};
    }
    throw Error("one slice with its halo does not fit in {}; use --memory {} or more",
                formatByteSize(allowed), formatByteSize(enough));
  }
}

}  // namespace gput::pipeline
