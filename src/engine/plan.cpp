#include "engine/plan.h"

#include "core/error.h"
#include "core/text.h"

namespace gput::engine {
namespace {

// Tiles this many times smaller than a buffer that cannot shrink save nothing, and are slow.
constexpr int64_t kNegligibleShare = 64;

// Spills the arrays that wait with the most, until the pass fits.
void spillToFit(Plan& plan, int64_t bytes, bool spillsHalos) {
  const std::vector<Use>& uses = plan.tally.arrays;
  std::multimap<int64_t, size_t, std::greater<>> candidates;
  for (size_t id = 0; id < uses.size(); ++id) {
    const bool mayGo = uses[id].waitsLong || (spillsHalos && uses[id].waitingBytes > 0);
    if (mayGo && !plan.kept.contains(id)) candidates.emplace(uses[id].waitingBytes, id);
  }
  std::set<size_t> elsewhere = plan.kept;
  plan.peakBytes = plan.tally.peakBytes(elsewhere);
  for (const auto& [waiting, id] : candidates) {
    if (plan.peakBytes <= bytes) return;
    plan.spilled.insert(id);
    elsewhere.insert(id);
    plan.peakBytes = plan.tally.peakBytes(elsewhere);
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

}  // namespace

Plan Planner::next(const Graph& graph) {
  forgetUnwanted(graph);
  const gpu::Traits& traits = sizing_.traits;
  const std::vector<Pass>& passes = graph.passes();
  int64_t bytes = budget_.tileBytes(traits) - heldBytes();
  Plan plan = fit(graph, passes[0].root, bytes, {});
  int64_t needed = plan.peakBytes;
  // The first plan looks at every pass, so that a refusal comes before any work.
  for (size_t later = 1; later < passes.size() && reserve_ == 0; ++later) {
    needed = std::max(needed, fit(graph, passes[later].root, bytes, {}).peakBytes);
  }
  if (needed > bytes) {
    bytes = budget_.stretchedTo(needed + heldBytes(), traits) - heldBytes();
    plan = fit(graph, passes[0].root, bytes, {});
  }
  reserve_ = std::max({reserve_, needed, plan.peakBytes});

  const Keeping keeping = chooseKept(graph, plan.layout, bytes - reserve_);
  if (keeping.kept.empty()) return plan;
  plan = fit(graph, passes[0].root, bytes - keeping.heldBytes, keeping.kept);
  plan.spilled.insert(keeping.spilled.begin(), keeping.spilled.end());
  for (const size_t id : plan.kept) {
    present_[id] = plan.layout.arrays[id].tiling;
    if (!plan.spilled.contains(id)) held_[id] = graph[id].header().byteCount();
  }
  return plan;
}

Plan Planner::fit(const Graph& graph, size_t root, int64_t bytes,
                  const std::set<size_t>& kept) const {
  const int64_t largest = sizing_.traits.largestBuffer;
  Sizing sizing = sizing_;
  sizing.limitBytes = 0;
  const int64_t leastLimit =
      layOut(graph, root, sizing, present_, kept).largestBuffer / kNegligibleShare;
  for (int64_t limit = std::min(bytes, largest);; limit = limit * 3 / 4) {
    const bool isLeast = limit <= leastLimit;
    sizing.limitBytes = std::max(limit, leastLimit);
    Plan plan{.layout = layOut(graph, root, sizing, present_, kept), .kept = kept};
    int64_t buffer = plan.layout.largestBuffer;
    if (buffer <= largest && (plan.layout.leastBytes <= bytes || isLeast)) {
      plan.tally = takeTally(graph, plan.layout, sizing.traits, kept);
      buffer = plan.tally.largestBuffer;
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

// An array that a later pass wants is held if it fits. If not, a stream is spilled, and anything
// else passes the want on to what it is made from.
Planner::Keeping Planner::chooseKept(const Graph& graph, const Layout& layout, int64_t room) const {
  Keeping keeping;
  reachedBy(graph, std::span(graph.passes()).subspan(1), [&](size_t id) {
    if (present_.contains(id)) return true;
    if (id >= layout.arrays.size() || layout.arrays[id].way == Supply::Way::Unused) return false;
    const Vertex& array = graph[id];
    const int64_t bytes = array.header().byteCount();
    const bool isAsNearInItsFile = array.source && sizing_.traits.sharesHostMemory;
    const bool fits = keeping.heldBytes + bytes <= room;
    if (!array.isStream() && (!fits || isAsNearInItsFile || layout.arrays[id].isPartial)) {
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
