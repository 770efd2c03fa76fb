#include "engine/plan.h"

#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "engine/tile_choice.h"

namespace gput::engine {
namespace {

using Access = Source::Access;
using Way = ArrayLayout::Way;

// Tiles this many times smaller than a buffer that cannot shrink save nothing, and are slow.
constexpr int64_t kNegligibleShare = 64;

// An array this many times smaller than its inputs is cheaper to spill than to recompute.
constexpr int64_t kSummaryShare = 8;

// So is one that takes this many nodes to compute. This keeps a long chain's time linear.
constexpr int64_t kLongestRecomputation = 16;

// And so is one that comes from a node with this Node::effort, far more than a spill takes.
constexpr double kCostlyEffort = 30;

// An array of up to 1/kSmallShare of the memory is held, unless the pass gets kMuchSlower by it.
constexpr int64_t kSmallShare = 8;
constexpr int64_t kMuchSlower = 4;

// Held arrays leave room for this many full-size tiles, since later passes are not known yet.
constexpr int64_t kTilesForLaterPasses = 6;

// A chunked file is decoded up to this many times over, rather than copied to a temporary file.
constexpr int64_t kMostDecodings = 8;

// Parts whose size is fixed for later passes take up to this share of the memory.
constexpr double kFixedPartShare = 9.0 / 16;

int64_t bytesInPass(const Pass& pass, const PassLayout& layout, size_t id) {
  const ArrayLayout& array = layout.arrays[id];
  return array.way == Way::Unused ? 0
                                  : array.tiling.region.count() * sizeOf(pass[id].header().type);
}

int64_t leastLimitOf(const Pass& pass, const PassLayout& least) {
  int64_t largestArray = 0;
  for (size_t id = 0; id < pass.size(); ++id) {
    largestArray = std::max(largestArray, bytesInPass(pass, least, id));
  }
  return std::max(least.largestBuffer / kNegligibleShare, leastWorthwhile(largestArray));
}

// Spills the arrays with the most bytes of waiting tiles, until the pass fits.
void spillToFit(Plan& plan, int64_t bytes, bool spillsHalos) {
  const std::vector<ArrayUsage>& uses = plan.profile.arrays;
  std::multimap<int64_t, size_t, std::greater<>> candidates;
  for (size_t id = 0; id < uses.size(); ++id) {
    const bool mayGo = uses[id].waitsLong || (spillsHalos && uses[id].waitingBytes > 0);
    if (mayGo && !plan.kept.contains(id)) candidates.emplace(uses[id].waitingBytes, id);
  }
  std::set<size_t> elsewhere = plan.kept;
  plan.peakBytes = plan.profile.peakBytes(elsewhere);
  for (const auto& [waiting, id] : candidates) {
    if (plan.peakBytes <= bytes) return;
    plan.spilled.insert(id);
    elsewhere.insert(id);
    plan.peakBytes = plan.profile.peakBytes(elsewhere);
  }
}

// Shrinks the tiles until the pass fits in `bytes`, or they are as small as they can be.
Plan fitTiles(const Pass& pass, TileLimits limits, int64_t bytes, const std::set<size_t>& kept,
              const std::set<size_t>& direct) {
  const int64_t largest = limits.traits.largestBuffer;
  limits.limitBytes = 0;
  const int64_t leastLimit = leastLimitOf(pass, layOut(pass, limits, kept, direct));
  for (int64_t limit = std::min(bytes, largest);; limit = limit * 3 / 4) {
    const bool isLeast = limit <= leastLimit;
    limits.limitBytes = std::max(limit, leastLimit);
    Plan plan{.layout = layOut(pass, limits, kept, direct), .kept = kept};
    int64_t buffer = plan.layout.largestBuffer;
    if (buffer <= largest && (plan.layout.leastBytes <= bytes || isLeast)) {
      plan.profile = profilePass(pass, plan.layout, limits.traits, kept);
      buffer = plan.profile.largestBuffer;
      // Once one node's tiles cannot shrink, smaller tiles elsewhere gain little.
      spillToFit(plan, bytes, limits.limitBytes <= plan.layout.largestBuffer / 2);
      if (buffer <= largest && (plan.peakBytes <= bytes || isLeast)) return plan;
    }
    if (isLeast) {
      throw Error(
          "the least piece of this job takes {}, but a buffer on this device holds at most {}",
          formatByteSize(buffer), formatByteSize(largest));
    }
  }
}

// As fitTiles, but a chunked file that would be spilled is read box by box, if that is affordable.
Plan fit(const Pass& pass, const TileLimits& limits, int64_t bytes, std::set<size_t> kept = {}) {
  if (pass.storesRoot()) kept.insert(pass.root());
  Plan plan = fitTiles(pass, limits, bytes, kept, {});
  std::set<size_t> direct = plan.spilled;
  std::erase_if(direct, [&](size_t id) { return !pass[id].has(Access::Chunked); });
  if (direct.empty()) return plan;
  Plan other = fitTiles(pass, limits, bytes, kept, direct);
  const auto isAffordable = [&](size_t id) {
    int64_t decoded = 0;
    for (const Box& box : other.profile.arrays[id].reads) {
      decoded += pass[id].source->decodedSamples(box);
    }
    return decoded <= kMostDecodings * plan.layout.arrays[id].tiling.region.count();
  };
  return other.peakBytes <= bytes && std::ranges::all_of(direct, isAffordable) ? other : plan;
}

// True if spilling this array is likely to cost less than computing it again.
bool isCostlyToRecompute(const Pass& pass, const PassLayout& layout, size_t id) {
  std::vector<bool> isBehind(id + 1);
  isBehind[id] = true;
  int64_t largest = 0;
  int64_t nodes = 0;
  for (size_t array = id + 1; array-- > 0;) {
    if (!isBehind[array] || layout.arrays[array].way == Way::Unused) continue;
    const Node* const node = pass[array].node;
    if (node != nullptr && node->effort(layout.arrays[array].tiling.region) >= kCostlyEffort)
      return true;
    if (array < id) largest = std::max(largest, bytesInPass(pass, layout, array));
    nodes += node != nullptr && !node->aliasesInput ? 1 : 0;
    for (const size_t input : pass[array].inputs) isBehind[input] = true;
  }
  return pass[id].header().byteCount() <= largest / kSummaryShare || nodes >= kLongestRecomputation;
}

// The memory of one part of the root, if nothing limited its size.
int64_t largestPartBytes(const Pass& pass, const gpu::Traits& traits) {
  const Pass::Entry& root = pass[pass.root()];
  const Box box = Box::whole(root.header());
  const Part part = root.node->parts(box, {}).at(0);
  const std::vector<int64_t> buffers = buffersOfPart(pass, pass.root(), box, part, traits);
  return std::reduce(buffers.begin(), buffers.end());
}

struct Storage {
  std::set<size_t> kept, spilled;
  int64_t heldBytes = 0;
};

// Stores each retained array that this pass computes whole, if it fits in `room` or is costly to
// recompute. For any other, the same choice is made for its inputs, back to the sources.
Storage chooseStorage(const Pass& pass, const PassLayout& layout, const gpu::Traits& traits,
                      int64_t room) {
  Storage storage;
  std::vector<bool> isWanted(pass.size());
  for (size_t id = pass.size(); id-- > 0;) {
    const Pass::Entry& entry = pass[id];
    const ArrayLayout& array = layout.arrays[id];
    const bool isPersisted = pass.storesRoot() && id == pass.root();
    if (!isWanted[id] && !entry.isRetained && !isPersisted) continue;
    const int64_t bytes = entry.header().byteCount();
    const bool fits = storage.heldBytes + bytes <= room;
    const auto isWorthKeeping = [&] {
      if (array.way == Way::Unused || array.way == Way::Stored) return false;
      if (entry.has(Access::Stream)) return true;
      if (entry.source != nullptr && entry.source->isStore()) return fits && !array.isPartial;
      if (entry.has(Access::Chunked)) return bytesInPass(pass, layout, id) >= bytes / kSummaryShare;
      if (array.isPartial || entry.array->isInlined) return false;
      if (entry.source != nullptr) return fits && !traits.sharesHostMemory;
      if (entry.node->keepsBytes) return false;
      return fits || isCostlyToRecompute(pass, layout, id);
    };
    const bool isKept = isPersisted || isWorthKeeping();
    if (isKept) {
      storage.kept.insert(id);
      if (!fits) storage.spilled.insert(id);
      storage.heldBytes += fits ? bytes : 0;
    }
    for (const size_t input : entry.inputs) {
      if (!isKept || entry.array->isInlined) isWanted[input] = true;
    }
  }
  return storage;
}

}  // namespace

Plan Planner::plan(const Pass& pass, const TileLimits& deviceLimits, int64_t heldBytes) {
  TileLimits limits = deviceLimits;
  const auto fitIn = [&](int64_t bytes) {
    limits.fixedPartBytes = static_cast<int64_t>(kFixedPartShare * static_cast<double>(bytes));
    return fit(pass, limits, bytes);
  };
  int64_t bytes = budget_.tileBytes(limits.traits);
  Plan plain = fitIn(bytes - heldBytes);
  bool spillsHeld = false;
  if (heldBytes > 0 && (plain.peakBytes > bytes - heldBytes ||
                        plain.layout.limitBytes < heldBytes / kNegligibleShare)) {
    Plan roomier = fit(pass, limits, bytes);
    spillsHeld = plain.peakBytes > bytes - heldBytes ||
                 plain.profile.duration > kMuchSlower * roomier.profile.duration;
    if (spillsHeld) plain = std::move(roomier);
  }
  if (spillsHeld) heldBytes = 0;

  bool isLetThrough = pass.expectsMore() && plain.peakBytes <= kNegligibleTable;
  if (const Array result = std::exchange(expectedResult_, nullptr)) {
    wantedBytes_ = fit(passWriting(result), limits, bytes).peakBytes;
    isLetThrough &= wantedBytes_ <= bytes;
  }

  // Fixed parts grow with the budget, so only the rest of it serves everything else.
  const Node* const root = pass[pass.root()].node;
  const bool fixesParts = root != nullptr && root->tilePreferences.fixesPartSize;
  if (fixesParts) {
    fixedPartBytes_ = plain.profile.arrays[pass.root()].workingBytes;
    largestFixedPart_ = largestPartBytes(pass, limits.traits);
  }
  if (plain.peakBytes > bytes) {
    // What the later passes add is not known before they are planned.
    const int64_t rest = plain.peakBytes - fixedPartBytes_ / (fixesParts && !isLetThrough ? 4 : 1);
    const auto beside = static_cast<int64_t>(static_cast<double>(rest) / (1 - kFixedPartShare));
    wantedBytes_ =
        std::max({wantedBytes_, plain.peakBytes, std::min(beside, rest + largestFixedPart_)});
  }
  if (wantedBytes_ > bytes && !isLetThrough) {
    bytes = budget_.stretchedTo(wantedBytes_, limits.traits);
    plain = fitIn(bytes - heldBytes);
  }
  const int64_t forLaterPasses = std::min(bytes / 2, kTilesForLaterPasses * limits.suitableBytes);
  bytes -= heldBytes;
  largestPeak_ = std::max(largestPeak_, plain.peakBytes);

  // Tiles take all that they are offered, so an array that is small beside them may still fit.
  const int64_t spare = bytes - std::max(largestPeak_, forLaterPasses);
  for (int64_t room = std::max(spare, bytes / kSmallShare);; room = spare) {
    const Storage storage = chooseStorage(pass, plain.layout, limits.traits, room);
    const int64_t left = bytes - storage.heldBytes;
    Plan plan = storage.kept.empty() ? plain : fit(pass, limits, left, storage.kept);
    const bool isMuchSlower = plan.profile.duration > kMuchSlower * plain.profile.duration;
    if (storage.heldBytes > std::max<int64_t>(spare, 0) && room > spare &&
        (plan.peakBytes > left || isMuchSlower)) {
      continue;
    }
    plan.spilled.insert(storage.spilled.begin(), storage.spilled.end());
    plan.spillsHeld = spillsHeld;
    return plan;
  }
}

void Planner::refuseIfOverBudget(const gpu::Traits& traits) const {
  if (wantedBytes_ > budget_.tileBytes(traits))
    std::ignore = budget_.stretchedTo(wantedBytes_, traits);
}

}  // namespace gput::engine
