#include "engine/pass_layout.h"

#include "engine/tile_choice.h"

namespace gput::engine {
namespace {

using Way = ArrayLayout::Way;

void addToRegion(ArrayLayout& supply, const Box& whole, const Box& wanted) {
  Box& region = supply.tiling.region;
  if (std::exchange(supply.way, Way::Tiled) == Way::Unused) region = wanted;
  for (size_t axis = 0; axis < whole.axes.size(); ++axis) {
    region[axis] = region[axis].hull(wanted[axis]);
    if (!whole[axis].contains(region[axis])) region[axis] = whole[axis];
  }
}

// From the root back: the part of each array that anything depends on.
void findRegions(const Graph& graph, const std::map<size_t, Tiling>& present, PassLayout& layout) {
  for (size_t id = layout.root + 1; id-- > 0;) {
    const Vertex& array = graph[id];
    ArrayLayout& supply = layout.arrays[id];
    if (id != layout.root && supply.way == Way::Unused) continue;
    const Box whole = Box::whole(array.header());
    if (id == layout.root) addToRegion(supply, whole, whole);
    if (present.contains(id)) {
      supply = {Way::Present, present.at(id)};
      continue;
    }
    Box& region = supply.tiling.region;
    if (array.node) {
      for (const size_t axis : array.node->tilePreferences.wholeAxes) region[axis] = whole[axis];
      const Parts parts = array.node->parts(region, {});
      for (int64_t number = 0; number < parts.count; ++number) {
        for (const auto& [input, box] : parts.at(number).needs) {
          const size_t from = array.inputs[input];
          addToRegion(layout.arrays[from], Box::whole(graph[from].header()), box);
        }
      }
    }
    supply.isPartial = region != whole;
  }
}

// Parts that match an input's tiles need no putting together.
PartSize partSizeFor(const Graph& graph, const Vertex& array, const PassLayout& layout,
                     const TileLimits& sizing) {
  int64_t widest = 1;
  int64_t least = 1;
  std::optional<int64_t> matching;
  for (const size_t input : array.inputs) {
    const ArrayLayout& supply = layout.arrays[input];
    if (supply.way == Way::Unused) continue;
    widest = std::max(widest, sizeOf(graph[input].header().type));
    if (!matching && supply.way != Way::Direct) matching = supply.tiling.tileSamples();
    least = std::max(least, supply.tiling.region.count() / kMostTiles);
  }
  const int64_t most = std::max(least, sizing.limitBytes / widest);
  return {std::clamp(matching.value_or(sizing.preferredBytes() / widest), least, most), most};
}

}  // namespace

PassLayout layOut(const Graph& graph, size_t root, const TileLimits& sizing,
                  const std::map<size_t, Tiling>& present, const std::set<size_t>& tiled) {
  PassLayout layout{root, sizing.limitBytes, std::vector<ArrayLayout>(root + 1)};
  findRegions(graph, present, layout);
  for (size_t id = 0; id <= root; ++id) {
    const Vertex& array = graph[id];
    ArrayLayout& supply = layout.arrays[id];
    if (supply.way != Way::Tiled) continue;
    if (array.source && array.source->file() == nullptr) {
      supply.tiling = array.source->tiles(supply.tiling.region);
      supply.isPartial = supply.tiling.region != Box::whole(array.header());
    } else if (array.source) {
      const Header& header = array.header();
      supply.tiling =
          Tiling::slabs(Box::whole(header), std::max(sizing.preferredBytes() / sizeOf(header.type),
                                                     header.sampleCount() / kMostTiles));
      if (!tiled.contains(id)) supply.way = Way::Direct;
    } else {
      supply.partSize = partSizeFor(graph, array, layout, sizing);
      TileChoice choice = chooseTiles(graph, layout, id, sizing);
      while (array.node->tilePreferences.settlesParts && choice.totalBytes > sizing.settledBytes &&
             supply.partSize.most > 1) {
        supply.partSize.most = supply.partSize.most * 3 / 4;
        choice = chooseTiles(graph, layout, id, sizing);
      }
      supply.tiling = choice.tiling;
      layout.leastBytes = std::max(layout.leastBytes, choice.totalBytes);
      layout.largestBuffer = std::max(layout.largestBuffer, choice.largestBuffer);
    }
  }
  return layout;
}

std::map<size_t, Box> regionsNeeded(const Graph& graph, size_t root) {
  PassLayout layout{.root = root, .arrays = std::vector<ArrayLayout>(root + 1)};
  findRegions(graph, {}, layout);
  std::map<size_t, Box> regions;
  for (size_t id = 0; id <= root; ++id) {
    if (layout.arrays[id].way != Way::Unused) regions[id] = layout.arrays[id].tiling.region;
  }
  return regions;
}

Box requestFor(const Graph& graph, const PassLayout& layout, size_t node, const Need& need) {
  const size_t from = graph[node].inputs[need.input];
  const Box& region = layout.arrays[from].tiling.region;
  if (!graph[node].node->tilePreferences.takesMore || !region.contains(need.box)) return need.box;
  const Box slab = need.box.slabIn(region);
  return slab.count() * sizeOf(graph[from].header().type) <= layout.limitBytes ? slab : need.box;
}

}  // namespace gput::engine
