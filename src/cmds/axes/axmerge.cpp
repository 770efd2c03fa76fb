#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxMerge : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Merge two neighbouring axes into one";
    usage.keywords = "flatten";
    usage.text = {
        "Replaces an axis and the next one by a single axis. The samples keep their order, and the "
        "spacings, directions and kinds of the two axes are dropped."};
    usage.require("-a,--axis", "AXIS...", "The first axis of each pair, as the input numbers it.",
                  storeEach(axes_, parseAxis));
    usage.example("Put all slices one below another:",
                  "gput axmerge -a 1 -i data/txs.nrrd -o strip.nrrd");
  }

  void check() override {
    std::ranges::sort(axes_);
    checkDistinctAxes(axes_);
  }

  Array build(Graph& graph, JobIo& job) override {
    std::ignore = job.input->header().axisAt(axes_.back() + 1);
    Array array = job.input;
    for (size_t done = 0; done < axes_.size(); ++done)
      array = ops::mergeAxes(graph, array, axes_[done] - done);
    return array;
  }

  std::vector<size_t> axes_;
};

const Verb kAxmergeVerb("axmerge", Group::Axes, create<AxMerge>);

}  // namespace
}  // namespace gput::cmds
