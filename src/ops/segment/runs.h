#pragma once

#include "engine/node.h"
#include "kernels/segment/components.h"

namespace gput::ops {

// The connected components of one block of planes of a bit mask, on the device, numbered from 0 in
// file order. A run is a row of consecutive set voxels; union-find joins runs that touch.
class Runs {
 public:
  // Finds the components. Buffers are sized for `mostPlanes`, so that the pool can reuse them.
  // `labels` has the same planes of a label map, or is null.
  Runs(gpu::Device& device, gpu::Buffer mask, const gpu::Buffer& labels, const MaskShape& shape,
       int64_t mostPlanes, int connectivity);

  // Returns the worst-case number of runs: one for every other voxel, or with labels for each.
  static int64_t mostRuns(const MaskShape& shape, int64_t planes);
  static std::vector<int64_t> scratch(const MaskShape& shape, int64_t planes);

  [[nodiscard]] bool isOn(const gpu::Device& device) const { return &device == &device_; }
  [[nodiscard]] int64_t componentCount() const { return componentCount_; }

  // The component of each run in one plane.
  [[nodiscard]] std::vector<uint32_t> componentsIn(int64_t plane) const;

  // The number of voxels in each component, from plane `weighing.firstPlane` on. `counted` is the
  // mask, or a part of it.
  [[nodiscard]] std::vector<uint32_t> weights(const WeighArgs& weighing,
                                              const gpu::Buffer& counted) const;

  // The label of each component, read from the label map.
  [[nodiscard]] std::vector<int64_t> labelsIn(const gpu::Buffer& labels) const;

  // Replaces each component n by table[n]. After this, only paint() may be called.
  void renumber(const std::vector<uint32_t>& table);

  // Writes the number of each voxel into `out`.
  void paint(const PaintArgs& painting, const gpu::Buffer& out) const;

 private:
  void launch(const std::string& kernel, int64_t count,
              const std::vector<gpu::Argument>& arguments) const;

  // A prefix sum of set bits: writes the count before each word to `before`, and returns the count
  // before each plane, and the total.
  [[nodiscard]] std::vector<int64_t> count(const gpu::Buffer& marks, int32_t planeWords,
                                           int32_t planes, const gpu::Buffer& before) const;

  gpu::Device& device_;
  MaskShape shape_;
  gpu::Buffer mask_, starts_, runsBeforeWord_, entries_, roots_;
  std::vector<int64_t> runsBeforePlane_;
  int64_t componentCount_ = 0;
};

}  // namespace gput::ops
