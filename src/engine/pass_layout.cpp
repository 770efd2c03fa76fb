#include "engine/pass_layout.h"

#include "engine/tile_choice.h"
#include "engine/tile_store.h"

namespace gput::engine {
namespace {

using Way = ArrayLayout::Way;

void addToRegion(ArrayLayout& own, const Box& whole, const Box& wanted) {
  Box& region = own.tiling.region;
  if (std::exchange(own.way, Way::Tiled) == Way::Unused) region = wanted;
  for (size_t axis = 0; axis < whole.axes.size(); ++axis) {
    region[axis] = region[axis].hull(wanted[axis]);
    if (!whole[axis].contains(region[axis])) region[axis] = whole[axis];
  }
}

// True for a mapped file, and for its bytes under another header.
bool isMappedBytes(const Pass& pass, size_t id) {
  const Pass::Entry& array = pass[id];
  if (array.array->stored) return false;
  if (array.node == nullptr) return array.has(Source::Access::Mapped);
  return array.node->keepsBytes && isMappedBytes(pass, array.inputs[0]);
}

// Works back from the root to find the region of each array that anything depends on.
PassLayout findRegions(const Pass& pass) {
  PassLayout layout{.arrays = std::vector<ArrayLayout>(pass.size())};
  for (size_t id = pass.root() + 1; id-- > 0;) {
    const Pass::Entry& array = pass[id];
    ArrayLayout& own = layout.arrays[id];
    const Box whole = Box::whole(array.header());
    if (id == pass.root()) addToRegion(own, whole, whole);
    if (own.way == Way::Unused) continue;
    if (array.array->stored) {
      own = {Way::Stored, array.array->stored->tiling()};
      continue;
    }
    Box& region = own.tiling.region;
    if (array.node != nullptr) {
      for (const size_t axis : array.node->tilePreferences.wholeAxes) region[axis] = whole[axis];
      const std::vector<int64_t>& blocks = array.node->tilePreferences.blockSizes;
      for (size_t axis = 0; axis < blocks.size(); ++axis) {
        region[axis] = {region[axis].begin / blocks[axis] * blocks[axis],
                        std::min(roundUp(region[axis].end, blocks[axis]), whole[axis].end)};
      }
      // Slabs of a mapped file cost no copy, so they are better than a box that fills much of them.
      if (isMappedBytes(pass, id) && 4 * region.count() >= region.slabIn(whole).count())
        region = region.slabIn(whole);
      const Parts parts = array.node->parts(region, {});
      for (int64_t number = 0; number < parts.count; ++number) {
        for (const auto& [input, box] : parts.at(number).needs) {
          const size_t from = array.inputs[input];
          addToRegion(layout.arrays[from], Box::whole(pass[from].header()), box);
        }
      }
    }
    own.isPartial = region != whole;
  }
  return layout;
}

// Parts that match an input's tiles need no copying.
PartSize partSizeFor(const Pass& pass, const Pass::Entry& array, const PassLayout& layout,
                     const TileLimits& limits) {
  int64_t widest = 1;
  int64_t least = 1;
  std::optional<int64_t> matching;
  for (const size_t input : array.inputs) {
    const ArrayLayout& own = layout.arrays[input];
    if (own.way == Way::Unused) continue;
    widest = std::max(widest, sizeOf(pass[input].header().type));
    if (!matching && own.way != Way::Direct) matching = own.tiling.tileSamples();
    least = std::max(least, own.tiling.region.count() / kMostTiles);
  }
  const int64_t most = std::max(least, limits.limitBytes / widest);
  return {std::clamp(matching.value_or(limits.preferredBytes() / widest), least, most), most};
}

}  // namespace

PassLayout layOut(const Pass& pass, const TileLimits& limits, const std::set<size_t>& kept,
                  const std::set<size_t>& direct) {
  PassLayout layout = findRegions(pass);
  layout.limitBytes = limits.limitBytes;
  for (size_t id = 0; id < pass.size(); ++id) {
    const Pass::Entry& array = pass[id];
    ArrayLayout& own = layout.arrays[id];
    if (own.way != Way::Tiled) continue;
    if (array.source != nullptr && !array.has(Source::Access::Mapped)) {
      own.tiling =
          array.source->tiles(kept.contains(id) ? Box::whole(array.header()) : own.tiling.region);
      if (direct.contains(id)) own.way = Way::Direct;
    } else if (array.source != nullptr) {
      const Header& header = array.header();
      own.tiling =
          Tiling::slabs(Box::whole(header), std::max(limits.preferredBytes() / sizeOf(header.type),
                                                     header.sampleCount() / kMostTiles));
      if (!kept.contains(id)) own.way = Way::Direct;
    } else {
      own.partSize = partSizeFor(pass, array, layout, limits);
      TileChoice choice = chooseTiles(pass, layout, id, limits);
      while (array.node->tilePreferences.fixesPartSize &&
             choice.totalBytes > limits.fixedPartBytes && own.partSize.most > 1) {
        own.partSize.most = own.partSize.most * 3 / 4;
        choice = chooseTiles(pass, layout, id, limits);
      }
      own.tiling = choice.tiling;
      layout.leastBytes = std::max(layout.leastBytes, choice.totalBytes);
      layout.largestBuffer = std::max(layout.largestBuffer, choice.largestBuffer);
    }
  }
  return layout;
}

std::map<size_t, Box> regionsNeeded(const Pass& pass) {
  const PassLayout layout = findRegions(pass);
  std::map<size_t, Box> regions;
  for (size_t id = 0; id < pass.size(); ++id) {
    if (layout.arrays[id].way != Way::Unused) regions[id] = layout.arrays[id].tiling.region;
  }
  return regions;
}

Box requestFor(const Pass& pass, const PassLayout& layout, size_t node, const Need& need) {
  const size_t from = pass[node].inputs[need.input];
  const Box& region = layout.arrays[from].tiling.region;
  if (!pass[node].node->tilePreferences.takesMore || !region.contains(need.box)) return need.box;
  const Box slab = need.box.slabIn(region);
  return slab.count() * sizeOf(pass[from].header().type) <= layout.limitBytes ? slab : need.box;
}

}  // namespace gput::engine
