#pragma once

#include "kernels/reslice/reslice.h"
#include "ops/render/sampler.h"
#include "ops/reslice/displacements.h"

namespace gput::ops {

inline bool blends(Sampler sampler) {
  return sampler == Sampler::Tent || sampler == Sampler::Cubic;
}

// The node that samples a volume at the voxels of another grid, in the volume's own type.
class Reslicer : public Node {
 public:
  struct Sampling {
    Sampler sampler;
    double background = 0;
    std::span<const double> slicePositions;  // as in ResliceParams
  };

  // `toInput` maps the indices of the result to those of the input.
  Reslicer(const Header& input, ReslicedAxes from, Header result, ReslicedAxes to,
           const PointMap& toInput, const Sampling& sampling);

  // This is Nearest where that gives the same result as the one that was asked for.
  [[nodiscard]] Sampler sampler() const { return sampler_; }

  // True if every sample is sure to be the background.
  [[nodiscard]] bool missesInput() const;

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override;
  [[nodiscard]] double effort(const Box& outputBox) const override;
  void run(gpu::Device& device, const Work& work) override;

 private:
  [[nodiscard]] Box inputAround(const Box& outputBox) const;
  [[nodiscard]] Slices slicesOf(const Box& in, const Box& outputBox) const;

  Box whole_;
  ReslicedAxes from_;
  ReslicedAxes to_;
  std::optional<Displacements> displacements_;
  Sampler sampler_;
  Lattice lattice_;
  Contour contour_;
  int64_t background_;
  gpu::Buffer unevenSlices_;

  // What the whole result needs.
  Box all_;
  bool isSteep_;
};

// Adds the node, which takes the field of its map, if that has one, as a second input.
Array addReslicer(Graph& graph, const std::shared_ptr<Reslicer>& node, Array input,
                  const PointMap& toInput);

}  // namespace gput::ops
