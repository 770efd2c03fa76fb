#pragma once

#include "engine/node.h"
#include "kernels/segment/components.h"

namespace gput::ops {

// The connected components of some planes of a mask, on the device. They count from 0 in file
// order.
class Runs {
 public:
  // Its buffers have room for `mostPlanes`, so that the pool can lend the same ones again.
  // `labels` has the same planes, if the shape has any.
  Runs(gpu::Device& device, gpu::Buffer mask, const gpu::Buffer& labels, const MaskShape& shape,
       int64_t mostPlanes, int connectivity);

  // At worst every other sample is a run and a component, and with labels every one.
  static int64_t mostRuns(const MaskShape& shape, int64_t planes);
  static std::vector<int64_t> scratch(const MaskShape& shape, int64_t planes);

  [[nodiscard]] bool isOn(const gpu::Device& device) const { return &device == &device_; }
  [[nodiscard]] int64_t componentCount() const { return componentCount_; }

  // The component of each run.
  [[nodiscard]] std::vector<uint32_t> componentsIn(int64_t plane) const;

  [[nodiscard]] std::vector<uint32_t> weights(const WeighArgs& weighing) const;

  // The label of each component.
  [[nodiscard]] std::vector<int64_t> labelsIn(const gpu::Buffer& labels) const;

  // After this it can only paint.
  void renumber(const std::vector<uint32_t>& table);

  void paint(const PaintArgs& painting, const gpu::Buffer& out) const;

 private:
  void launch(const std::string& kernel, int64_t count,
              const std::vector<gpu::Argument>& arguments) const;

  // Leaves the marks before each word in `before`. Returns those before each plane, and in all.
  [[nodiscard]] std::vector<int64_t> count(const gpu::Buffer& marks, int32_t planeWords,
                                           int32_t planes, const gpu::Buffer& before) const;

  gpu::Device& device_;
  MaskShape shape_;
  gpu::Buffer mask_, starts_, runsBeforeWord_, entries_, roots_;
  std::vector<int64_t> runsBeforePlane_;
  int64_t componentCount_ = 0;
};

}  // namespace gput::ops
