#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Flip : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Reverse the order along an axis";
    usage.keywords = "mirror reverse";
    usage.text = {
        "Reverses the order in which the voxels are stored. The axis's direction and the origin "
        "change to match, so no voxel moves in the world."};
    usage.add(axisOption(axis_, "The axis to reverse"));
    usage.example("Store the slices from the other end:",
                  "gput flip -a 2 -i data/txs.nrrd -o flipped.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::flip(graph, job.input, axis_.in(job.input->header()));
  }

  AxisName axis_;
};

const Verb kFlipVerb("flip", Group::Axes, create<Flip>);

}  // namespace
}  // namespace gput::cmds
