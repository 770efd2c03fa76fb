#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Mosaic : public Command {
 public:
  Usage usage() override {
    return {"tile",
            "Lay the slices of an axis out as a mosaic",
            {"As `unu tile`. `untile` undoes it."},
            {required({"-a,--axis", "SLICES ACROSS DOWN",
                       "The axis that counts the slices, and the two to lay them along.",
                       storeEach(axes_, parseAxisName)}),
             required({"-s,--size", "COLUMNS ROWS", "Their product is the number of slices.",
                       storeEach(sizes_, parseSize)})},
            {{"Twelve slices in one picture:",
              "gput resample -s = = 12 -i data/txs.nrrd then tile -a 2 0 1 -s 4 3 then quantize -o "
              "mosaic.png"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const std::vector<size_t> axes = numbersOf(axes_, inputs[0]->header());
    checkDistinctAxes(axes);
    return ops::tile(graph, inputs[0], {axes[0], axes[1], axes[2]}, {sizes_[0], sizes_[1]});
  }

 private:
  std::vector<AxisName> axes_;
  std::vector<int64_t> sizes_;
};

}  // namespace

std::unique_ptr<Command> makeTile() { return std::make_unique<Mosaic>(); }

}  // namespace gput::cmds
