#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace gput::ops {

// Which components get a number.
struct Selection {
  int64_t leastWeight = 0;

  // If set, only so many, and they are numbered by weight.
  int64_t heaviest = 0;

  // Set when it is so many of each label.
  bool isByLabel = false;

  [[nodiscard]] bool weighs() const { return leastWeight > 0 || heaviest > 0; }
};

// What is known of the components of one block: some planes, and the one before them.
struct Census {
  int64_t count = 0;

  // For each run of the plane that it shares with the block before, and with the next.
  std::vector<uint32_t> inFirstPlane, inLastPlane;

  // Without that first plane. Empty unless the selection weighs.
  std::vector<uint32_t> weights;

  // Empty unless the selection is by label.
  std::vector<int64_t> labels;
};

// Gives the components of a volume their numbers, from blocks that were labelled one at a time.
//
// Each that starts in a block gets the next id, and of two that meet later the lower id lives on.
// So a bit for each id says which have numbers, and only those that cross a seam take more.
class Numbering {
 public:
  explicit Numbering(Selection selection) : selection_(selection) {}

  // In order, and then `settle`, which throws Error when a uint cannot hold the numbers.
  void add(const Census& census);
  void settle();

  // The number of each of a block's components, or 0.
  [[nodiscard]] std::vector<uint32_t> tableFor(size_t block) const;

 private:
  using Id = int64_t;

  struct Block {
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

  // Returns the place in `open_` of each continued component. Those merged into it get no id.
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
  std::vector<Block> blocks_;
  std::deque<Merger> mergers_;

  // Those that reach the last plane so far, and which of them each of its runs belongs to.
  std::vector<Component> open_;
  std::vector<uint32_t> onSeam_;

  std::deque<uint64_t> numbered_;
  std::vector<uint32_t> numberedBefore_;  // each word of that

  std::vector<Component> heaviest_;
  int64_t lastKept_ = 0;
  std::vector<uint32_t> numberByRank_;  // of those
};

}  // namespace gput::ops
