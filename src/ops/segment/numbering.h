#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace gput::ops {

// Which connected components are kept. A weight is a count of voxels.
struct Selection {
  int64_t leastWeight = 0;

  // If positive, only this many of the heaviest are kept, numbered by falling weight.
  int64_t heaviest = 0;

  // True if that limit applies to each label separately.
  bool isByLabel = false;

  [[nodiscard]] bool weighs() const { return leastWeight > 0 || heaviest > 0; }
};

// The components of one block. A block is some planes of a volume, plus the last plane of the block
// before it.
struct BlockComponents {
  int64_t count = 0;

  // The component of each run of voxels, in the planes shared with the previous and the next block.
  std::vector<uint32_t> inFirstPlane, inLastPlane;

  // The weight of each component, not counting the first shared plane. Empty unless it is needed.
  std::vector<uint32_t> weights;

  // The label of each component. Empty unless the selection is by label.
  std::vector<int64_t> labels;
};

// Numbers the components of a volume from blocks that were labelled one at a time.
//
// Each component that starts in a block gets the next id. When two meet in a later block, the lower
// id survives. So most components cost one bit, and only those that cross a seam cost more.
class Numbering {
 public:
  explicit Numbering(Selection selection) : selection_(selection) {}

  // Call add() for each block in order. settle() then assigns the final numbers, and throws Error
  // if a uint cannot hold them.
  void add(const BlockComponents& found);
  void settle();

  [[nodiscard]] bool dropsLight() const { return dropsLight_; }

  // The final number of each of a block's components, or 0 for one that is dropped.
  [[nodiscard]] std::vector<uint32_t> tableFor(size_t block) const;

 private:
  using Id = int64_t;

  struct PlaneBlock {
    std::vector<Id> continued;  // its first components, which the block before began
    Id firstNew, endNew;
  };

  struct Component {
    Id id;
    int64_t weight;
    int64_t label;
  };

  struct Merger {
    Id id, into;
  };

  // Returns the index in `open_` of each continued component. Those merged into it get no new id.
  std::vector<uint32_t> joinAtSeam(const std::vector<uint32_t>& inFirstPlane);
  void close(const Component& component);
  void keepHeaviest();
  void markNumbered(Id id);
  [[nodiscard]] bool isNumbered(Id id) const;
  [[nodiscard]] uint32_t rankOf(Id id) const;
  [[nodiscard]] uint32_t ownNumberOf(Id id) const;
  [[nodiscard]] std::deque<Merger>::const_iterator firstMergerFrom(Id id) const;
  [[nodiscard]] Id survivorOf(Id id) const;

  Selection selection_;
  bool dropsLight_ = false;  // some component is below the least weight
  std::vector<PlaneBlock> blocks_;
  std::deque<Merger> mergers_;

  // The components that reach the last plane so far, and the one that each run there belongs to.
  std::vector<Component> open_;
  std::vector<uint32_t> onSeam_;

  std::deque<uint64_t> numbered_;
  std::vector<uint32_t> numberedBefore_;  // the set bits before each word of numbered_

  std::vector<Component> heaviest_;
  int64_t lastKept_ = 0;
  std::vector<uint32_t> numberByRank_;  // of heaviest_
};

}  // namespace gput::ops
