#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxSplit : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "axsplit",
        "Make two axes of one",
        {"As `unu axsplit`. All that was known of the axis is dropped. It starts no device."},
        {axisOption(axis_, "The axis to split"),
         required({"-s,--size", "FAST SLOW", "The two sizes, whose product is that of the axis.",
                   storeEach(sizes_, parseSize)})},
        {{"Take slices that alternate between two channels apart:",
          "gput crop -min 0 0 0 -max M M 59 -i data/txs.nrrd then axsplit -a 2 -s 2 30 -o "
          "two.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::splitAxis(graph, inputs[0], axis_.in(inputs[0]->header()), {sizes_[0], sizes_[1]});
  }

 private:
  AxisName axis_;
  std::vector<int64_t> sizes_;
};

}  // namespace

std::unique_ptr<Command> makeAxSplit() { return std::make_unique<AxSplit>(); }

}  // namespace gput::cmds
