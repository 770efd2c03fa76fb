#pragma once

#include "array/tiling.h"
#include "kernels/segment/flood.h"
#include "ops/flag.h"
#include "ops/segment/page_pool.h"

namespace gput::ops {

// How a volume is cut into the bricks of a flood.
struct BrickGrid {
  // `volume` has at least three axes. `steps` are the lengths of a step along each.
  BrickGrid(const Header& volume, SampleType keyType, const std::array<uint32_t, 3>& steps);

  [[nodiscard]] int64_t brickBytes() const;

  // A brick's launch needs those beside it too.
  [[nodiscard]] int64_t leastSlots() const;

  // The buffers of a Bricks with this many slots.
  [[nodiscard]] std::vector<int64_t> scratch(int64_t slots) const;

  SampleType key;
  BrickShape shape;
  std::array<int64_t, 3> extents;  // of a brick, in voxels
  Box all;                         // counts bricks
};

// The state of one volume's flood, and the order of its launches. Boxes here count bricks.
class Bricks {
 public:
  Bricks(gpu::Device& device, const SpillOpener& openFile, BrickGrid grid, int64_t slots);

  // Starts the bricks of a box, from arrays that cover it as `voxels` says. Two may be null.
  void load(const Box& bricks, const FloodBox& voxels, const gpu::Buffer& heights,
            const gpu::Buffer& seeds, const gpu::Buffer& mask);

  // True if any seed that was loaded is no whole number.
  bool metFractions() { return fractions_.wasRaised(); }

  // The two stages of kernels/segment/flood.cl.
  void findLevels() { relax(true); }
  void findLabels();

  // Writes the bricks of a box to a buffer that holds exactly those.
  void paint(const Box& bricks, const FloodBox& voxels, const gpu::Buffer& out);

 private:
  using Numbers = std::vector<int32_t>;

  // The bytes of a brick's planes: 0 is its upper keys, 1 its lower keys, and 2 its links.
  [[nodiscard]] Range bytesOf(Range planes) const;

  [[nodiscard]] Numbers numbersIn(const Box& bricks) const;
  [[nodiscard]] std::array<int64_t, 3> placeOf(int32_t number) const;
  [[nodiscard]] int64_t windowOf(int32_t number) const;

  // Brings in the bricks, and with `looksBeside` their neighbours, as many at a time as fit.
  void inBatches(const Numbers& numbers, const Box& frame, Range changed, bool looksBeside,
                 const std::function<void(const std::vector<BrickTask>&)>& work);
  void launch(const std::string& kernel, const std::vector<BrickTask>& tasks,
              const gpu::LaunchGrid& items, const std::vector<gpu::Argument>& more);
  void onColumns(const std::string& kernel, const Box& bricks, Range changed, bool looksBeside,
                 const std::vector<gpu::Argument>& more = {});

  void relax(bool findsLevels);
  void relaxWindow(Numbers& waiting, bool findsLevels);
  void wake(int32_t number, uint32_t urgency);

  gpu::Device& device_;
  gpu::Program program_;
  BrickGrid grid_;
  int64_t slots_;
  PagePool pool_;
  gpu::Buffer dirty_;
  Flag fractions_;

  // The bricks of a window fit in the slots, with those beside them. Each window is relaxed until
  // it has no work, so that a brick is seldom paged in again.
  Tiling windows_;
  std::vector<Numbers> waiting_;     // in each window
  std::vector<uint32_t> urgencies_;  // of each brick: the least key that it has been offered
};

}  // namespace gput::ops
