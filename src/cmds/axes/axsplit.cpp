#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxSplit : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Split one axis into two";
    usage.keywords = "unflatten";
    usage.text = {
        "Replaces an axis by two. The samples keep their order, and the axis's spacing, direction "
        "and kind are dropped."};
    usage.add(axisOption(axis_, "The axis to split"));
    usage.require("-s,--size", "FAST SLOW",
                  "The sizes of the two new axes. Their product must be the old axis's size.",
                  storeEach(sizes_, parseSize));
    usage.example(
        "Separate two channels whose slices alternate:",
        "gput crop -min 0 0 0 -max M M 59 -i data/txs.nrrd then axsplit -a 2 -s 2 30 -o two.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    return ops::splitAxis(graph, job.input, axis_.in(job.input->header()), {sizes_[0], sizes_[1]});
  }

  AxisName axis_;
  std::vector<int64_t> sizes_;
};

const Verb kAxsplitVerb("axsplit", Group::Axes, create<AxSplit>);

}  // namespace
}  // namespace gput::cmds
