#include "engine/tile_choice.h"

#include <cmath>
#include <optional>

namespace gput::engine {
namespace {

// In nanoseconds: to take a piece of a tile, to launch a part, to move a sample, and to start a run
// of samples that lies in memory or must be read.
constexpr double kPieceCost = 10'000;
constexpr double kPartCost = 20'000;
constexpr double kSampleCost = 0.3;
constexpr double kNearRunCost = 8;
constexpr double kFarRunCost = 400;

// Tiles larger than the device prefers must save this share of the cost with each doubling.
constexpr double kWorthwhile = 0.1;

// Slabs need no reordering afterwards, so they may cost this many times more than other tiles,
// unless they are so many times as many.
constexpr double kSlabBonus = 4;
constexpr int64_t kMostSlabsForTile = 8;

// Beyond this many times the cost of one tile for all, a job had better ask for more memory.
constexpr double kMostWaste = 32;

class Chooser {
 public:
  Chooser(const Pass& pass, const PassLayout& layout, size_t id, const TileLimits& limits)
      : pass_(pass),
        layout_(layout),
        id_(id),
        array_(pass[id]),
        node_(*array_.node),
        own_(layout.arrays[id]),
        region_(own_.tiling.region),
        limits_(limits),
        slabAxis_(node_.tilePreferences.slabAxis) {
    for (const size_t axis : node_.tilePreferences.wholeAxes)
      slabAxis_ = std::max(slabAxis_, axis + 1);
  }

  [[nodiscard]] TileChoice choose() const {
    if (std::vector<int64_t> sizes = node_.tilePreferences.blockSizes; !sizes.empty()) {
      for (size_t axis = 0; axis < sizes.size(); ++axis)
        sizes[axis] = std::min(sizes[axis], region_[axis].size());
      return probe({region_, sizes});
    }
    if (const std::optional<TileChoice> same = tilesOfInput()) return *same;
    TileChoice slabs = bestSlabs();
    const bool fits = slabs.largestBuffer <= limits_.limitBytes;
    if (node_.tilePreferences.isInOrder ||
        (!fits && slabs.largestBuffer <= limits_.leastTileBytes)) {
      return slabs;
    }
    const TileChoice tiles =
        bestTiles(std::max(limits_.limitBytes, fits ? 0 : limits_.leastTileBytes));
    if (!fits) return tiles.largestBuffer < slabs.largestBuffer ? tiles : slabs;
    const bool tilesFit = tiles.largestBuffer <= limits_.limitBytes;
    const bool areSlivers = slabs.tiling.count() > kMostSlabsForTile * tiles.tiling.count();
    const double bonus =
        areSlivers ? 1 : (node_.tilePreferences.outweighsReordering ? 1 + kWorthwhile : kSlabBonus);
    return tilesFit && tiles.cost * bonus < slabs.cost ? tiles : slabs;
  }

 private:
  [[nodiscard]] const Header& headerOf(const Need& need) const {
    return pass_[array_.inputs[need.input]].header();
  }

  [[nodiscard]] bool mayCut(size_t axis) const {
    return std::ranges::count(node_.tilePreferences.wholeAxes, axis) == 0;
  }

  // A node that reads the same box as it writes reuses its input's tiling.
  [[nodiscard]] std::optional<TileChoice> tilesOfInput() const {
    const auto isTiled = [&](size_t id) {
      const ArrayLayout& input = layout_.arrays[id];
      return input.way != ArrayLayout::Way::Direct &&
             input.tiling.extents.size() == region_.axes.size();
    };
    const auto input = std::ranges::find_if(array_.inputs, isTiled);
    if (input == array_.inputs.end() || node_.tilePreferences.isInOrder) return std::nullopt;
    const Tiling& theirs = layout_.arrays[*input].tiling;
    const Tiling same{region_, theirs.extents};
    for (size_t axis = 0; axis < region_.axes.size(); ++axis) {
      const int64_t size = region_[axis].size();
      if (size != theirs.region[axis].size() || (!mayCut(axis) && same.extents[axis] < size)) {
        return std::nullopt;
      }
    }
    const Parts parts = node_.parts(same.tile(0), own_.partSize);
    if (std::ranges::count(parts.at(0).needs, theirs.tile(0), &Need::box) == 0) return std::nullopt;
    TileChoice choice = probe(same);
    const int64_t roomy = std::max(2 * limits_.preferredBytes(),
                                   theirs.tileSamples() * sizeOf(pass_[*input].header().type));
    if (choice.largestBuffer > limits_.limitBytes || choice.flowingBytes > roomy) {
      return std::nullopt;
    }
    return choice;
  }

  [[nodiscard]] TileChoice bestSlabs() const {
    int64_t samples = std::max(
        {region_.stride(slabAxis_), region_.count() / kMostTiles,
         leastWorthwhile(region_.count() * sizeOf(node_.output.type)) / sizeOf(node_.output.type)});
    const TileChoice least = probe(Tiling::slabs(region_, samples, slabAxis_));
    // A fixed cost that even the smallest slab has, such as a halo or a table, need not stop slabs
    // growing.
    const int64_t largest = std::max(limits_.traits.largestBuffer, least.largestBuffer);
    const auto isAllowed = [&](const TileChoice& choice) {
      return choice.largestBuffer <= limits_.limitBytes ||
             (choice.largestBuffer <= largest &&
              choice.totalBytes - least.totalBytes <= limits_.limitBytes);
    };
    TileChoice best = least;
    while (samples < region_.count()) {
      samples *= 2;
      TileChoice larger = probe(Tiling::slabs(region_, samples, slabAxis_));
      if (larger.tiling == best.tiling) continue;
      if (!isAllowed(larger) || !isWorthIt(larger, best)) break;
      best = std::move(larger);
      samples = best.tiling.tileSamples();
    }
    return best;
  }

  [[nodiscard]] TileChoice bestTiles(int64_t limit) const {
    TileChoice best = probe(Tiling::slabs(region_, region_.count()));
    const double mostCost = kMostWaste * best.cost;
    while (true) {
      std::optional<TileChoice> smaller = cheapestHalf(best);
      if (!smaller || smaller->cost > mostCost) return best;
      if (best.largestBuffer <= limit && isWorthIt(best, *smaller)) return best;
      best = *std::move(smaller);
    }
  }

  // Halves the axis that adds least cost for the memory that it saves.
  [[nodiscard]] std::optional<TileChoice> cheapestHalf(const TileChoice& whole) const {
    const auto priceOf = [&](const TileChoice& half) {
      return std::log(half.cost / whole.cost) /
             std::log1p(std::max(
                 1e-9,
                 static_cast<double>(whole.totalBytes) / static_cast<double>(half.totalBytes) - 1));
    };
    std::optional<TileChoice> cheapest;
    for (size_t axis = region_.axes.size(); axis-- > 0;) {
      if (!mayCut(axis) || whole.tiling.extents[axis] == 1) continue;
      Tiling halved = whole.tiling;
      halved.cut(axis, ceilDiv(halved.extents[axis], 2));
      if (halved.count() > kMostTiles) continue;
      TileChoice half = probe(halved);
      if (!cheapest || priceOf(half) < priceOf(*cheapest)) cheapest = std::move(half);
    }
    return cheapest;
  }

  [[nodiscard]] bool isWorthIt(const TileChoice& larger, const TileChoice& smaller) const {
    return larger.flowingBytes <= limits_.preferredBytes() ||
           larger.cost < (1 - kWorthwhile) * smaller.cost;
  }

  // Tiles at the ends lack part of their halo, but may need more for their boundary.
  [[nodiscard]] TileChoice probe(const Tiling& tiling) const {
    TileChoice choice{tiling};
    for (const int64_t number : std::set{int64_t{0}, tiling.middle(), tiling.count() - 1}) {
      const Box outputBox = tiling.tile(number);
      const Parts parts = node_.parts(outputBox, own_.partSize);
      // Of parts with a fixed size, only the first is sure to have the full size.
      const Part part = parts.at(node_.tilePreferences.fixesPartSize ? 0 : (parts.count - 1) / 2);
      const std::vector<int64_t> buffers =
          buffersOfPart(pass_, id_, outputBox, part, limits_.traits);
      int64_t total = 0;
      for (const int64_t bytes : buffers) total += bytes;
      choice.totalBytes = std::max(choice.totalBytes, total);
      choice.largestBuffer = std::max(choice.largestBuffer, std::ranges::max(buffers));
      if (number == tiling.middle()) addCost(outputBox, part, parts.count, choice);
    }
    return choice;
  }

  void addCost(const Box& outputBox, const Part& part, int64_t partCount,
               TileChoice& choice) const {
    Box least = outputBox;
    for (size_t axis = 0; axis < least.axes.size(); ++axis) {
      if (mayCut(axis)) least[axis].end = least[axis].begin + 1;
    }
    const Part leastPart = node_.parts(least, own_.partSize).at(0);
    const int64_t sampleBytes = sizeOf(node_.output.type);
    choice.flowingBytes = outputBox.count() * sampleBytes;
    double partCost = kPartCost;
    for (const Need& need : part.needs) {
      // An input that even one output sample needs whole, as a ray needs the volume, is fetched
      // only once.
      const bool grows = std::ranges::count(leastPart.needs, need.box, &Need::box) == 0;
      if (partCount == 1 && !grows && outputBox != least) continue;
      const int64_t inputBytes = sizeOf(headerOf(need).type);
      const Box& region = layout_.arrays[array_.inputs[need.input]].tiling.region;
      const bool isWidened = requestFor(pass_, layout_, id_, need) != need.box;
      partCost += static_cast<double>(need.box.count()) *
                  (kSampleCost +
                   runCost(need.box, region, inputBytes, isWidened ? kNearRunCost : kFarRunCost));
      if (const size_t from = array_.inputs[need.input];
          layout_.arrays[from].way == ArrayLayout::Way::Direct &&
          pass_[from].has(Source::Access::Chunked)) {
        const int64_t decoded = pass_[from].source->decodedSamples(need.box.within(region));
        partCost += kDecodeCost * static_cast<double>(decoded);
      }
      if (partCount == 1 && grows) {
        choice.flowingBytes = std::max(choice.flowingBytes, need.box.count() * inputBytes);
      }
    }
    // Restoring file order takes a piece of every tile that shares the slab.
    const auto samples = static_cast<double>(outputBox.count());
    const double pieces = static_cast<double>(outputBox.slabIn(region_).count()) / samples - 1;
    choice.cost = node_.effort(outputBox) + runCost(outputBox, region_, sampleBytes, kFarRunCost) +
                  (partCost * static_cast<double>(partCount) + pieces * kPieceCost) / samples;
  }

  // The cost for each sample of reading a box in runs. A short gap is cheaper to read than to skip.
  static double runCost(const Box& box, const Box& outer, int64_t sampleBytes, double most) {
    const int64_t run = box.runIn(outer);
    if (run == box.count()) return 0;
    size_t cut = 0;
    while (box[cut] == outer[cut]) ++cut;
    const auto gapBytes = static_cast<double>((outer.stride(cut + 1) - run) * sampleBytes);
    return std::clamp(gapBytes / 10, kNearRunCost, most) / static_cast<double>(run);
  }

  const Pass& pass_;
  const PassLayout& layout_;
  size_t id_;
  const Pass::Entry& array_;
  const Node& node_;
  const ArrayLayout& own_;
  const Box& region_;
  const TileLimits& limits_;
  size_t slabAxis_;
};

}  // namespace

std::vector<int64_t> buffersOfPart(const Pass& pass, size_t node, const Box& outputBox,
                                   const Part& part, const gpu::Traits& traits) {
  const Pass::Entry& array = pass[node];
  std::vector<int64_t> buffers = array.node->scratch(outputBox, part, traits);
  buffers.push_back(outputBox.count() * sizeOf(array.header().type));
  for (const Need& need : part.needs) {
    buffers.push_back(need.box.count() * sizeOf(pass[array.inputs[need.input]].header().type));
  }
  return buffers;
}

TileChoice chooseTiles(const Pass& pass, const PassLayout& layout, size_t node,
                       const TileLimits& limits) {
  return Chooser(pass, layout, node, limits).choose();
}

}  // namespace gput::engine
