#pragma once

#include <array>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "kernels/reduce/regions.h"

namespace gput::ops {

// A region is the samples of one channel that have one label, other than 0, in one layer.
struct RegionRequest {
  // The others must lie on its grid.
  Array array;
  AxisHints hints;

  // Without them, all samples have the label 1.
  Array labels = nullptr;

  // Only samples where it is not 0 count, or with `maskHoldsLabels` where it equals the labels.
  Array mask = nullptr;
  bool maskHoldsLabels = false;

  // Unset when only counts and places are wanted. There is then one channel, and a mask has layers.
  bool measuresValues = true;
};

// The arrays of a request with their spatial axes first. A group is one channel in one layer.
class RegionInputs {
 public:
  // Throws Error for an array on another grid.
  RegionInputs(Graph& graph, const RegionRequest& request);

  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }

  // Call this before a pass over the arrays that another will follow.
  void retainIn(Graph& graph) const {
    for (const Array& array : arrays_) graph.retain(array);
  }

  // Has only the spatial axes, and the values' type.
  [[nodiscard]] const Header& grid() const { return grid_; }

  [[nodiscard]] int64_t groupCount() const { return channels_ * layers_; }
  [[nodiscard]] int64_t channelOf(int64_t group) const { return group / layers_; }
  [[nodiscard]] int64_t layerOf(int64_t group) const { return labels_.positionFor(group); }

  // Unset when centroids and boxes mean nothing.
  [[nodiscard]] bool findsPlaces() const { return findsPlaces_; }

  // The name of the array whose values are labels, for messages.
  [[nodiscard]] const std::string& labelsName() const { return labelsName_; }

  // With every field but the slab's size and place.
  [[nodiscard]] const RegionSlab& types() const { return types_; }

 private:
  friend class RegionSweep;

  struct Operand {
    // Of its axes that are not spatial.
    std::vector<int64_t> sizes;

    // For how many groups in a row each position on those serves.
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

// Takes in the slabs of each group in turn.
class RegionSweep : public Node {
 public:
  explicit RegionSweep(RegionInputs inputs);

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const final;
  void run(gpu::Device& device, const Work& work) final;

 protected:
  struct Slab {
    std::array<gpu::Buffer, 3> buffers;
    RegionSlab shape;

    // Those that every kernel begins with, and then `others`.
    [[nodiscard]] std::vector<gpu::Argument> arguments(std::vector<gpu::Argument> others) const;
  };

  [[nodiscard]] const RegionInputs& inputs() const { return inputs_; }

  virtual void begin(gpu::Device& device, int64_t group) = 0;
  virtual void add(gpu::Device& device, const Slab& slab) = 0;
  virtual void end(gpu::Device& device, int64_t group) = 0;

 private:
  RegionInputs inputs_;
};

// The hash table that kernels look labels up in.
class LabelIndex {
 public:
  // Makes room for this many more.
  void reserve(int64_t more);

  // A new entry is all 0 but for its label.
  LabelEntry& operator[](int64_t label);

  [[nodiscard]] const std::vector<LabelEntry>& slots() const { return slots_; }
  std::vector<LabelEntry> entries() &&;

 private:
  std::vector<LabelEntry> slots_{1};
  int64_t count_ = 0;
};

}  // namespace gput::ops
