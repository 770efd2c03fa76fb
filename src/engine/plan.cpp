#include "engine/plan.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace gput::engine {
namespace {

// Tiles this many times smaller than a buffer that cannot shrink save nothing, and are slow.
constexpr int64_t kNegligibleShare = 64;

// To spill an array that is this many times smaller than another costs less than to read that
// again.
constexpr int64_t kSummaryShare = 8;

// An array of up to this share of the memory is held, unless that makes a pass so much slower.
constexpr int64_t kSmallShare = 8;
constexpr int64_t kMuchSlower = 4;

int64_t bytesInPass(const Graph& graph, const PassLayout& layout, size_t id) {
  const ArrayLayout& supply = layout.arrays[id];
  if (supply.way == ArrayLayout::Way::Unused) return 0;
  return supply.tiling.region.count() * sizeOf(graph[id].header().type);
}

int64_t leastLimitOf(const Graph& graph, const PassLayout& least) {
  int64_t largestArray = 0;
  for (size_t id = 0; id < least.arrays.size(); ++id) {
    largestArray = std::max(largestArray, bytesInPass(graph, least, id));
  }
  return std::max(least.largestBuffer / kNegligibleShare, leastWorthwhile(largestArray));
}

// Spills the arrays that wait with the most, until the pass fits.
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

// The arrays that these passes take, short of looking behind those where `stops`.
template <class Stops>
std::vector<bool> reachedBy(const Graph& graph, std::span<const Pass> passes, const Stops& stops) {
  std::vector<bool> reached(graph.vertices().size());
  for (const Pass& pass : passes) reached[pass.root] = true;
  for (size_t id = reached.size(); id-- > 0;) {
    if (!reached[id] || stops(id)) continue;
    for (const size_t input : graph[id].inputs) reached[input] = true;
  }
  return reached;
}

// Of the arrays that the pass makes or reads in order to make this one.
int64_t largestBehind(const Graph& graph, const PassLayout& layout, size_t id) {
  const auto isMade = [&](size_t array) {
    return layout.arrays[array].way == ArrayLayout::Way::Tiled;
  };
  const std::vector<bool> reached = reachedBy(graph, std::array{Pass{id}}, std::not_fn(isMade));
  int64_t largest = 0;
  for (size_t array = 0; array < id; ++array) {
    if (reached[array]) largest = std::max(largest, bytesInPass(graph, layout, array));
  }
  return largest;
}

}  // namespace

Plan Planner::next(const Graph& graph) {
  forgetUnwanted(graph);
  const gpu::Traits& traits = sizing_.traits;
  int64_t bytes = budget_.tileBytes(traits);
  Outlook outlook = lookAhead(graph, bytes - heldBytes());
  // What is held may leave too little room for a pass that was not foreseen.
  if (!held_.empty() && (outlook.needed > bytes - heldBytes() ||
                         outlook.first.layout.limitBytes < heldBytes() / kNegligibleShare)) {
    Outlook roomier = lookAhead(graph, bytes);
    if (outlook.needed > bytes - heldBytes() ||
        outlook.first.profile.duration > kMuchSlower * roomier.first.profile.duration) {
      outlook = std::move(roomier);
      held_.clear();
    }
  }
  // A refusal should name enough for every pass, so it waits while a cheap one may bring in others.
  const bool waits =
      graph.hasUnknownPasses() && outlook.first.peakBytes <= std::max(bytes, kNegligibleTable);
  if (outlook.needed > bytes && !waits) {
    bytes = budget_.stretchedTo(outlook.needed, traits);
    outlook = lookAhead(graph, bytes);
  }
  bytes -= heldBytes();
  reserve_ = std::max(reserve_, outlook.needed);
  hasSeenEveryPass_ = !graph.hasUnknownPasses();

  // Tiles take all that they are offered, so an array that is small beside them may still fit.
  const int64_t spare = bytes - reserve_;
  for (int64_t room = std::max(spare, bytes / kSmallShare);; room = spare) {
    const Keeping keeping = chooseKept(graph, outlook.first.layout, room);
    if (keeping.kept.empty()) return std::move(outlook.first);
    const int64_t left = bytes - keeping.heldBytes;
    Plan plan = fit(graph, graph.passes()[0].root, left, keeping.kept, outlook.settledBytes);
    const bool isMuchSlower = plan.profile.duration > kMuchSlower * outlook.first.profile.duration;
    if (keeping.heldBytes > spare && room > spare && (plan.peakBytes > left || isMuchSlower))
      continue;
    plan.spilled.insert(keeping.spilled.begin(), keeping.spilled.end());
    for (const size_t id : plan.kept) {
      present_[id] = plan.layout.arrays[id].tiling;
      if (!plan.spilled.contains(id)) held_[id] = graph[id].header().byteCount();
    }
    return plan;
  }
}

Planner::Outlook Planner::lookAhead(const Graph& graph, int64_t bytes) const {
  const std::vector<Pass>& passes = graph.passes();
  const bool settlesParts = graph[passes[0].root].node->tilePreferences.settlesParts;
  // Every pass is looked at once it is known, so that a refusal comes before the work.
  int64_t later = 0;
  for (size_t i = 1; i < passes.size() && (!hasSeenEveryPass_ || settlesParts); ++i) {
    later = std::max(later, fit(graph, passes[i].root, settlesParts ? bytes / 4 : bytes).peakBytes);
  }
  // Parts that are settled now add to what the later passes take, whose tiles want room too.
  const int64_t settledBytes = settlesParts ? std::max<int64_t>(0, bytes - later) * 3 / 4 : 0;
  Plan first = fit(graph, passes[0].root, bytes, {}, settledBytes);
  const int64_t needed = std::max(first.peakBytes, later + std::min(settledBytes, first.peakBytes));
  return {std::move(first), needed, settledBytes};
}

Plan Planner::fit(const Graph& graph, size_t root, int64_t bytes, const std::set<size_t>& kept,
                  int64_t settledBytes) const {
  const int64_t largest = sizing_.traits.largestBuffer;
  TileLimits sizing = sizing_;
  sizing.limitBytes = 0;
  sizing.settledBytes = settledBytes;
  const int64_t leastLimit = leastLimitOf(graph, layOut(graph, root, sizing, present_, kept));
  for (int64_t limit = std::min(bytes, largest);; limit = limit * 3 / 4) {
    const bool isLeast = limit <= leastLimit;
    sizing.limitBytes = std::max(limit, leastLimit);
    Plan plan{.layout = layOut(graph, root, sizing, present_, kept), .kept = kept};
    int64_t buffer = plan.layout.largestBuffer;
    if (buffer <= largest && (plan.layout.leastBytes <= bytes || isLeast)) {
      plan.profile = profilePass(graph, plan.layout, sizing.traits, kept);
      buffer = plan.profile.largestBuffer;
      // Once a node can make nothing smaller, smaller tiles elsewhere gain little.
      spillToFit(plan, bytes, sizing.limitBytes <= plan.layout.largestBuffer / 2);
      if (buffer <= largest && (plan.peakBytes <= bytes || isLeast)) return plan;
    }
    if (isLeast) {
      throw Error(
          "the least piece of this job takes {}, but a buffer on this device holds at most {}",
          formatByteSize(buffer), formatByteSize(largest));
    }
  }
}

void Planner::forgetUnwanted(const Graph& graph) {
  const std::vector<bool> wanted =
      reachedBy(graph, graph.passes(), [&](size_t id) { return present_.contains(id); });
  const auto isUnwanted = [&](const auto& entry) { return !wanted[entry.first]; };
  std::erase_if(present_, isUnwanted);
  std::erase_if(held_, isUnwanted);
}

// An array that a later pass wants is held if it fits. If not, a stream is spilled, as is one that
// sums up a much larger array, and anything else passes the want on to what it is made from.
Planner::Keeping Planner::chooseKept(const Graph& graph, const PassLayout& layout,
                                     int64_t room) const {
  Keeping keeping;
  reachedBy(graph, std::span(graph.passes()).subspan(1), [&](size_t id) {
    if (present_.contains(id)) return true;
    if (id >= layout.arrays.size() || layout.arrays[id].way == ArrayLayout::Way::Unused)
      return false;
    const Vertex& array = graph[id];
    const int64_t bytes = array.header().byteCount();
    const bool isAsNearInItsFile = array.source && sizing_.traits.sharesHostMemory;
    const bool fits = keeping.heldBytes + bytes <= room;
    const bool isWorthKeeping = fits || bytes <= largestBehind(graph, layout, id) / kSummaryShare;
    if (!array.isStream() &&
        (!isWorthKeeping || isAsNearInItsFile || layout.arrays[id].isPartial)) {
      return false;
    }
    keeping.kept.insert(id);
    if (fits) {
      keeping.heldBytes += bytes;
    } else {
      keeping.spilled.insert(id);
    }
    return true;
  });
  return keeping;
}

int64_t Planner::heldBytes() const {
  int64_t total = 0;
  for (const auto& [id, bytes] : held_) total += bytes;
  return total;
}

}  // namespace gput::engine
