#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxMerge : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "axmerge",
        "Make one axis of two neighbours",
        {"As `unu axmerge`. All that was known of the two is dropped. It starts no device."},
        {required({"-a,--axis", "AXIS...", "The first axis of each pair, as the input numbers it.",
                   storeEach(axes_, parseAxis)})},
        {{"Put all slices one below another:",
          "gput axmerge -a 1 -i data/txs.nrrd -o strip.nrrd"}}};
  }

  void check() override {
    std::ranges::sort(axes_);
    checkDistinctAxes(axes_);
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    std::ignore = inputs[0]->header().axisAt(axes_.back() + 1);
    Array array = inputs[0];
    for (size_t done = 0; done < axes_.size(); ++done)
      array = ops::mergeAxes(graph, array, axes_[done] - done);
    return array;
  }

 private:
  std::vector<size_t> axes_;
};

}  // namespace

std::unique_ptr<Command> makeAxMerge() { return std::make_unique<AxMerge>(); }

}  // namespace gput::cmds
