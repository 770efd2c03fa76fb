#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxDelete : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Drop axes of size 1";
    usage.keywords = "squeeze";
    usage.text = {
        "Removes an axis that has one position, as NumPy's squeeze does. Only the header changes."};
    usage.require("-a,--axis", "AXIS", "The axis, or -1 for all that have size 1.",
                  storeInteger(axis_, kAll, kMaxAxes - 1));
    usage.example(
        "Make a picture of a volume that is one slice thick:",
        "gput crop -min 0 0 30 -max M M 30 -i data/txs.nrrd then axdelete -a -1 -o slice.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    if (axis_ != kAll) return ops::deleteAxis(graph, job.input, axis_);
    for (Array array = job.input;;) {
      const std::vector<Axis>& axes = array->header().axes;
      const auto stub = std::ranges::find(axes, 1, &Axis::size);
      if (stub == axes.end() || axes.size() == 1) return array;
      array = ops::deleteAxis(graph, array, stub - axes.begin());
    }
  }

  static constexpr int64_t kAll = -1;
  int64_t axis_ = 0;
};

const Verb kAxdeleteVerb("axdelete", Group::Axes, create<AxDelete>);

}  // namespace
}  // namespace gput::cmds
