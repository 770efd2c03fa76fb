#pragma once

#include "kernels/surface/surface.h"
#include "ops/reduce/region_sweep.h"

namespace gput::ops {

// The longest axis whose cells have positions, as docs/formats.md states.
inline constexpr int64_t kLongestOutlinedAxis = (int64_t{1} << POSITION_BITS) - 2;

// How samples become region numbers: by a hash table of labels with this many slots. Without an
// `index`, values above `above` get the number `slots`.
struct RegionNumbering {
  gpu::Buffer index;
  double above = 0;
  uint32_t slots = 0;
};

// Numbers the labels in order, from `first` by `step`. Any other label gets 0.
RegionNumbering numberLabels(gpu::Device& device, const std::vector<long double>& labels,
                             int32_t first = 1, int32_t step = 1);

template <class Record>
std::span<const Record> recordsIn(std::span<const std::byte> list) {
  return {reinterpret_cast<const Record*>(list.data()), list.size() / sizeof(Record)};
}

// The base of reductions that follow the outlines of regions. Each group, which is one channel in
// one layer, gets begin(), add() for each slab of whole rows, and end().
class OutlineSweep : public Node {
 public:
  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const final;
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const final;
  void run(gpu::Device& device, const Work& work) final;

 protected:
  // A slab has `margins` of voxels on each side. With `takesCells`, its rows are those of cells.
  // Throws Error if an axis is too long.
  OutlineSweep(RegionInputs inputs, const std::array<int32_t, 3>& margins, bool takesCells);

  struct Slab {
    gpu::Device& device;
    RegionSlabData samples;
    NumberSlab grid;
    int64_t listBytes;

    [[nodiscard]] gpu::Buffer number(const RegionSlabData& from, const RegionNumbering& how) const;

    // Runs a kernel that takes `arguments` and LIST_PARAMETERS, and hands over its records in
    // order.
    void list(const std::string& kernel, const std::vector<gpu::Argument>& arguments,
              int64_t recordBytes, const gpu::Receiver& take) const;
  };

  [[nodiscard]] const RegionInputs& inputs() const { return inputs_; }

  // `memory` is about what the pass may use. keptBytes() says how much of it the subclass takes.
  virtual void begin(gpu::Device& device, int64_t group, int64_t memory,
                     const SpillOpener& open) = 0;
  virtual void add(const Slab& slab) = 0;
  virtual void end(gpu::Device& device, int64_t group) = 0;
  [[nodiscard]] virtual std::vector<int64_t> keptBytes(int64_t /*memory*/) const { return {}; }

 private:
  [[nodiscard]] NumberSlab gridOf(const Box& share) const;
  [[nodiscard]] int64_t listBytesFor(const Part& part) const;

  RegionInputs inputs_;
  std::array<int32_t, 3> margins_;
  Box swept_;  // with three axes
};

}  // namespace gput::ops
