#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Mosaic : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Lay the slices of an axis out as a mosaic";
    usage.keywords = "mosaic montage";
    usage.text = {
        "Removes one axis, and lays its slices side by side along two others. `untile` undoes it. "
        "For a captioned picture, see `sheet`."};
    usage.require("-a,--axis", "SLICES ACROSS DOWN",
                  "The axis of the slices, and the two axes to lay them along: across, then down.",
                  storeEach(axes_, parseAxisName));
    usage.require(
        "-s,--size", "COLUMNS ROWS",
        "The number of tiles across and down. Their product must be the number of slices.",
        storeEach(sizes_, parseSize));
    usage.example("Twelve slices in one picture:",
                  "gput resample -s = = 12 -i data/txs.nrrd then tile -a 2 0 1 -s 4 3 then "
                  "quantize -o mosaic.png");
  }

  Array build(Graph& graph, JobIo& job) override {
    const std::vector<size_t> axes = numbersOf(axes_, job.input->header());
    checkDistinctAxes(axes);
    return ops::tile(graph, job.input, {axes[0], axes[1], axes[2]}, {sizes_[0], sizes_[1]});
  }

  std::vector<AxisName> axes_;
  std::vector<int64_t> sizes_;
};

const Verb kTileVerb("tile", Group::Figures, create<Mosaic>);

}  // namespace
}  // namespace gput::cmds
