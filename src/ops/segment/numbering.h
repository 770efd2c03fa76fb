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

  [[nodiscard]] bool weighs() const { return leastWeight > 0 || heaviest > 0; }
};

// What is known of the components of one block: some planes, and the one before them.
struct Census {
  int64_t count = 0;

  // For each run of the plane that it shares with the block before, and with the next.
  std::vector<uint32_t> inFirstPlane, inLastPlane;

  // Without that first plane. Empty unless the selection weighs.
  std::vector<uint32_t> weights;
};

// Gives the components of a volume their numbers, from blocks that were labelled one at a time. It
// lists only those that cross a seam or may be among the heaviest. The rest just count on.
class Numbering {
 public:
  explicit Numbering(Selection selection) : selection_(selection) {}

  // In order, and then `settle`. These throw Error when a uint cannot hold the numbers.
  void add(const Census& block);
  void settle();

  // The number of each of a block's components, or 0.
  [[nodiscard]] std::vector<uint32_t> tableFor(size_t block, int64_t count,
                                               const std::vector<uint32_t>& weights) const;

 private:
  struct Listed {
    uint32_t component;
    uint32_t parent;

    // Until it is settled, how many of the unlisted get a number before it.
    uint32_t number;
  };

  struct BlockStart {
    size_t listed;
    int64_t numbered;  // likewise
  };

  [[nodiscard]] std::vector<uint32_t> chooseListed(const Census& block) const;
  [[nodiscard]] bool countsOn(const std::vector<uint32_t>& weights, int64_t component) const;
  [[nodiscard]] bool isNumberedRoot(size_t entry) const;
  [[nodiscard]] size_t endOf(size_t block) const;
  uint32_t rootOf(uint32_t entry);
  void numberInOrder();
  void numberByWeight();

  Selection selection_;
  std::deque<Listed> listed_;
  std::deque<int64_t> weights_;
  std::vector<BlockStart> blocks_;
  std::vector<uint32_t> onSeam_;  // the entry of each run
  int64_t unlisted_ = 0;
};

}  // namespace gput::ops
