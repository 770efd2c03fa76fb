#include "ops/pointwise/quantize.h"
#include "array/anonymous.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/range_options.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/histogram.h"

namespace gput::cmds {
namespace {

class Quantize : public ArrayCommand {
  void describe(Usage& usage) override {
    const Words depths{"8", "16", "32"};
    usage.summary = "Window a range of values into 8, 16 or 32 bits";
    usage.keywords = "window contrast normalize 8bit";
    usage.text = {
        "Maps the range from -min to -max linearly onto an unsigned integer type, and clamps "
        "values outside it. The header records the range as `old min` and `old max`. NaN becomes "
        "0; neither it nor infinity counts towards the default range. A mask or a label map is "
        "stretched over the full range, even if it has 8 bits already."};
    usage.add(
        "-b,--bits", "BITS", "The bits of the result: 8, 16 or 32. Default: 8.",
        [=, this](const Words& words) {
          params_.bits =
              8 << parseChoice("depth", std::to_string(parseInteger(words[0], 8, 32)), depths);
        },
        depths);
    usage.add(rangeOptions(params_.range, "becomes 0", policies));
    usage.add(windowOption(window_, "The range as a CT window, instead of -min and -max."));
    usage.add("-hb,--bins", "N",
              "The number of histogram bins for finding percentiles. Default: 5000.",
              storeInteger(params_.range.bins, 5, ops::kMostBins));
    usage.add(gammaOption(params_.gamma));
    usage.add("--shared-range", "", "Find one range for all the files of a batch.",
              [this](const Words&) { params_.range.scope = Scope::Batch; });
    usage.example("Clip the brightest 0.1% of a projection:",
                  "gput mip -i data/txs.nrrd | gput quantize -max 0.1% -o mip.png");
    usage.example("Apply a window:",
                  "gput quantize --window 400 800 -i data/txs.nrrd -o windowed.nrrd");
  }

  void check() override {
    spansBatch = params_.range.scope == Scope::Batch;
    if (!window_) return;
    if (params_.range.low != ops::RangeEnd{} || params_.range.high != ops::RangeEnd{})
      refuseWindowWithEnds();
    params_.range.low = {window_->low, false};
    params_.range.high = {window_->high, false};
  }

  Array build(Graph& graph, JobIo& job) override {
    ops::QuantizeParams request = params_;
    if (const Header& input = job.input->header();
        isMaskOrLabels(input) && !policies.ignoresMeaning) {
      request.range.blind8 = false;
      // A mask that is 1 everywhere is still white.
      if (!isLabelMap(input) && request.range.low == ops::RangeEnd{})
        request.range.low = {0, false};
    }
    const Array levels = ops::quantize(graph, job.input, request);
    const bool isFigure =
        request.bits == 8 && Axes(levels->header()).space.size() == 2 && !policies.guessesFields;
    return isFigure ? ops::withHeader(graph, levels, anonymous(levels->header())) : levels;
  }

  ops::QuantizeParams params_;
  std::optional<ops::ValueRange> window_;
};

const Verb kQuantizeVerb("quantize", Group::Values, create<Quantize>);

}  // namespace
}  // namespace gput::cmds
