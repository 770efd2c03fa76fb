#include "engine/memory_profile.h"

#include "engine/walk.h"

namespace gput::engine {
namespace {

// Finds the peak of a sum of amounts, each of which lasts for a span of time.
class Load {
 public:
  void add(Range time, int64_t amount) {
    if (time.empty()) return;
    changes_.emplace_back(time.begin, amount);
    changes_.emplace_back(time.end, -amount);
  }

  int64_t peak() {
    std::ranges::sort(changes_);
    int64_t level = 0;
    int64_t most = 0;
    for (const auto& [time, change] : changes_) most = std::max(most, level += change);
    return most;
  }

 private:
  std::vector<std::pair<int64_t, int64_t>> changes_;
};

class Profiler : public Walk {
 public:
  Profiler(const Pass& pass, const PassLayout& layout, const gpu::Traits& traits)
      : Walk(pass, layout),
        traits_(traits),
        profile_{std::vector<ArrayUsage>(layout.arrays.size())},
        counts_(layout.arrays.size()) {
    for (size_t id = 0; id < counts_.size(); ++id) {
      if (layout.arrays[id].way != ArrayLayout::Way::Tiled) continue;
      counts_[id].readyAt.resize(layout.arrays[id].tiling.count());
      profile_.arrays[id].lastTake.assign(counts_[id].readyAt.size(), ArrayUsage::kNever);
    }
  }

  MemoryProfile result() && {
    for (size_t id = 0; id < counts_.size(); ++id) {
      if (layout().arrays[id].way == ArrayLayout::Way::Tiled) addUp(id);
    }
    profile_.duration = now();
    return std::move(profile_);
  }

 private:
  struct Counts {
    std::vector<int64_t> readyAt;
    int64_t largestRequest = 0;  // of this array
    int64_t scratchBytes = 0;
    std::vector<int64_t> uploads;  // into each slot
  };

  [[nodiscard]] int64_t bytesOf(size_t array, int64_t samples) const {
    return samples * sizeOf(pass()[array].header().type);
  }

  void touch(size_t array) {
    Range& active = profile_.arrays[array].active;
    active = {active.empty() ? now() : active.begin, now() + 1};
  }

  void ask(Slot slot, const BoxRequest& request) override {
    touch(slot.node);
    const int64_t bytes = bytesOf(request.array, request.box.count());
    std::vector<int64_t>& slots = profile_.arrays[slot.node].slotBytes;
    slots.resize(std::max(slots.size(), slot.number + 1));
    slots[slot.number] = std::max(slots[slot.number], bytes);
    counts_[slot.node].uploads.resize(slots.size());
    if (layout().arrays[request.array].way == ArrayLayout::Way::Direct) {
      ++counts_[slot.node].uploads[slot.number];
      if (pass()[request.array].has(Source::Access::Chunked)) {
        for (const Piece& piece :
             piecesOf(request.box, Box::whole(pass()[request.array].header()))) {
          profile_.arrays[request.array].reads.push_back(piece.box);
        }
      }
    }
    counts_[request.array].largestRequest = std::max(counts_[request.array].largestRequest, bytes);
    profile_.largestBuffer = std::max(profile_.largestBuffer, bytes);
  }

  void take(Slot, const BoxRequest& request, int64_t tile, const Piece&) override {
    if (layout().arrays[request.array].way != ArrayLayout::Way::Tiled) return;
    touch(request.array);
    profile_.arrays[request.array].lastTake[tile] = now();
  }

  void read(size_t source, int64_t tile) override {
    touch(source);
    if (pass()[source].has(Source::Access::Chunked)) {
      profile_.arrays[source].reads.push_back(layout().arrays[source].tiling.tile(tile));
    }
    counts_[source].readyAt[tile] = profile_.arrays[source].lastRead = now();
  }

  void run(size_t node, int64_t tile, const Box& outputBox, const Part& part, bool, bool) override {
    touch(node);
    counts_[node].readyAt[tile] = profile_.arrays[node].lastRun = now();
    int64_t total = 0;
    for (const int64_t bytes : pass()[node].node->scratch(outputBox, part, traits_)) {
      total += bytes;
      profile_.largestBuffer = std::max(profile_.largestBuffer, bytes);
    }
    counts_[node].scratchBytes = std::max(counts_[node].scratchBytes, total);
  }

  void addUp(size_t array) {
    ArrayUsage& use = profile_.arrays[array];
    const Counts& counts = counts_[array];
    const int64_t tileBytes = bytesOf(array, layout().arrays[array].tiling.tileSamples());
    profile_.largestBuffer = std::max(profile_.largestBuffer, tileBytes);
    if (pass()[array].node != nullptr) use.workingBytes = tileBytes + counts.scratchBytes;
    for (size_t slot = 0; slot < use.slotBytes.size(); ++slot) {
      // The host reads one request while the device works on the one before.
      use.workingBytes += use.slotBytes[slot] * (counts.uploads[slot] > 1 ? 2 : 1);
    }
    Load waiting;
    for (size_t tile = 0; tile < counts.readyAt.size(); ++tile) {
      waiting.add({counts.readyAt[tile], use.lastTake[tile] + 1}, 1);
    }
    // One tile is counted above, or among those that a stream reads ahead.
    use.waitingBytes = std::max<int64_t>(0, waiting.peak() - 1) * tileBytes;
    use.waitsLong = use.waitingBytes > counts.largestRequest + tileBytes;
  }

  const gpu::Traits& traits_;
  MemoryProfile profile_;
  std::vector<Counts> counts_;
};

}  // namespace

int64_t MemoryProfile::peakBytes(const std::set<size_t>& elsewhere) const {
  Load load;
  for (size_t id = 0; id < arrays.size(); ++id) {
    const ArrayUsage& use = arrays[id];
    load.add(use.active, use.workingBytes + (elsewhere.contains(id) ? 0 : use.waitingBytes));
  }
  return load.peak();
}

MemoryProfile profilePass(const Pass& pass, const PassLayout& layout, const gpu::Traits& traits,
                          const std::set<size_t>& complete) {
  Profiler walk(pass, layout, traits);
  walk.go(complete);
  return std::move(walk).result();
}

}  // namespace gput::engine
