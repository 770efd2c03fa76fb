#pragma once

#include <array>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "kernels/reduce/regions.h"

namespace gput::ops {

// What to measure. A region is the samples of one channel that have one label, other than 0, in one
// layer of the label map.
struct RegionParams {
  // The values. The labels and the mask must lie on the same grid.
  Array array;
  AxisHints hints;

  // If null, every sample has the label 1.
  Array labels = nullptr;

  // If not null, only samples where it is non-zero count; with `maskHoldsLabels`, only those where
  // it equals the label.
  Array mask = nullptr;
  bool maskHoldsLabels = false;

  // False if only counts, centroids and boxes are wanted. Channels are then ignored, and a mask may
  // have layers.
  bool measuresValues = true;

  // True if another pass over the inputs will follow those of Regions.
  bool isReadAgain = false;
};

// A slab of the values, the labels and the mask. Any of the buffers may be null.
struct RegionSlabData {
  std::array<gpu::Buffer, 3> buffers;
  RegionSlab shape;

  // The arguments that all region kernels begin with, followed by `others`.
  [[nodiscard]] std::vector<gpu::Argument> arguments(std::vector<gpu::Argument> others) const;
};

// The arrays of a RegionParams, permuted so that their spatial axes come first. A group is one
// channel in one layer; passes take the groups in turn.
class RegionInputs {
 public:
  // Throws Error for an array on another grid.
  RegionInputs(Graph& graph, const RegionParams& params);

  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }

  // Call this before a pass over the arrays that another will follow.
  void retainIn(Graph& graph) const {
    for (const Array& array : arrays_) graph.retain(array);
  }

  // A header with just the spatial axes and the values' type.
  [[nodiscard]] const Header& grid() const { return grid_; }

  [[nodiscard]] int64_t groupCount() const { return channels_ * layers_; }
  [[nodiscard]] int64_t channelOf(int64_t group) const { return group / layers_; }
  [[nodiscard]] int64_t layerOf(int64_t group) const { return labels_.positionFor(group); }

  // False if centroids and bounding boxes are not computed.
  [[nodiscard]] bool findsPlaces() const { return findsPlaces_; }

  // The name of the array whose values are labels, for messages.
  [[nodiscard]] const std::string& labelsName() const { return labelsName_; }

  // The kernels' argument, with everything set but the slab's size and position.
  [[nodiscard]] const RegionSlab& types() const { return types_; }

  // What a part reads for a box of the grid in one group, and the slab that it then has. Without
  // `hasRows`, the slab is one long row.
  [[nodiscard]] std::vector<Need> needsOf(const Box& box, int64_t group) const;
  [[nodiscard]] RegionSlabData slabIn(const Work& work, bool hasRows) const;

 private:
  struct Operand {
    // The sizes of its axes that are not spatial.
    std::vector<int64_t> sizes;

    // How many consecutive groups share one position on those axes.
    int64_t period = 1;

    [[nodiscard]] int64_t count() const;
    [[nodiscard]] int64_t positionFor(int64_t group) const { return group / period % count(); }
  };

  Operand add(Array array);

  Header grid_;
  RegionSlab types_{ABSENT, ABSENT, ABSENT};
  std::vector<Array> arrays_;
  Operand values_, labels_, mask_;
  int64_t channels_ = 1;
  int64_t layers_ = 1;
  bool findsPlaces_;
  std::string labelsName_;
};

// The base of reductions over regions. Each group gets begin(), add() for each slab, then end().
class RegionSweep : public Node {
 public:
  explicit RegionSweep(RegionInputs inputs);

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const final;
  void run(gpu::Device& device, const Work& work) final;

 protected:
  using Slab = RegionSlabData;

  [[nodiscard]] const RegionInputs& inputs() const { return inputs_; }

  virtual void begin(gpu::Device& device, int64_t group) = 0;
  virtual void add(gpu::Device& device, const Slab& slab) = 0;
  virtual void end(gpu::Device& device, int64_t group) = 0;

 private:
  RegionInputs inputs_;
};

// A hash table from labels to entries, which the host builds and kernels read.
class LabelIndex {
 public:
  // Makes room for this many more labels.
  void reserve(int64_t more);

  // Inserts the label, with a zeroed entry, if it is missing.
  LabelEntry& operator[](int64_t label);

  [[nodiscard]] const std::vector<LabelEntry>& slots() const { return slots_; }
  std::vector<LabelEntry> entries() &&;

 private:
  std::vector<LabelEntry> slots_{1};
  int64_t count_ = 0;
};

}  // namespace gput::ops
