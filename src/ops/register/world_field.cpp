#include "ops/register/world_field.h"

#include "ops/programs.h"
#include "ops/register/whole_node.h"

namespace gput::ops {
namespace {

class FieldSampler : public WholeNode {
 public:
  FieldSampler(const NodeField& field, Header result, const WorldField& world, bool isInverse)
      : WholeNode({&field.array, 1}, 1), nodes_(field.nodes), world_(world), isInverse_(isInverse) {
    output = std::move(result);
    tilePreferences.wholeAxes = {output.axes.size() - 1};
  }

  [[nodiscard]] double effort(const Box&) const override { return isInverse_ ? 15 : 3; }

  void run(gpu::Device& device, const Work& work) override {
    const std::vector<Range>& axes = work.output.box.axes;
    for (size_t i = 0; i < 3; ++i) {
      const Range range = i + 1 < axes.size() ? axes[i] : Range{0, 1};
      world_.first[i] = static_cast<int32_t>(range.begin);
      world_.size[i] = static_cast<int32_t>(range.size());
    }
    world_.components = static_cast<int32_t>(axes.back().size());
    device.launch(registerProgram(), "worldField",
                  gpu::Samples{world_.size[0], world_.size[1], world_.size[2]},
                  {work.inputs[0].buffer, denseVolume(work.inputs[0].box), nodes_, world_,
                   int32_t{isInverse_}, work.output.buffer});
  }

 private:
  Nodes nodes_;
  WorldField world_;
  bool isInverse_;
};

AffineMap differenceOf(const AffineMap& a, const AffineMap& b) {
  return {{a.columns[0] - b.columns[0], a.columns[1] - b.columns[1], a.columns[2] - b.columns[2]},
          a.shift - b.shift};
}

}  // namespace

Array worldField(Graph& graph, const Alignment& alignment, bool isInverse, Header header,
                 const AffineMap& toLps, double millimetresPerUnit) {
  const NodeField& field = *alignment.field;
  const AffineMap fromNodes = alignment.fieldToLps * field.toWorld;
  const AffineMap inMillimetres = AffineMap::scaling(millimetresPerUnit * Vector3{1, 1, 1});
  const AffineMap inFixed = isInverse ? alignment.linear.inverse() * toLps : toLps;
  const AffineMap onward = isInverse ? AffineMap{} : alignment.linear;
  const WorldField world{.toPlace = inFloats(fromNodes.inverse() * inFixed),
                         .linear = inFloats(inMillimetres * differenceOf(onward * inFixed, toLps)),
                         .ofMove = inFloats({(inMillimetres * onward * fromNodes).columns})};
  return graph.add(std::make_shared<FieldSampler>(field, std::move(header), world, isInverse),
                   field.array);
}

}  // namespace gput::ops
