#include "ops/pointwise/quantize.h"
#include "array/anonymous.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/parsing/range_options.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/histogram.h"

namespace gput::cmds {
namespace {

class Quantize : public Command {
 public:
  Usage usage() override {
    const Words depths{"8", "16", "32"};
    Usage usage{
        "quantize",
        "Map a range of values to 8, 16 or 32 bits",
        {"Gives the samples of `unu quantize`, and records the range as `old min` and `old max`. "
         "NaN becomes 0 and infinities clamp; neither counts towards the range. A mask or a label "
         "map spans its own range, even in 8 bits."},
        {{"-b,--bits", "BITS", "8, 16 or 32. Default: 8.",
          [=, this](const Words& words) {
            request_.bits =
                8 << parseChoice("depth", std::to_string(parseInteger(words[0], 8, 32)), depths);
          },
          depths},
         windowOption(window_, "The CT spelling of -min and -max."),
         {"-hb,--bins", "N", "Histogram bins for percentiles. Default: 5000.",
          storeInteger(request_.range.bins, 5, ops::kMostBins)},
         gammaOption(request_.gamma),
         {"--shared-range", "", "Find one range for all the files of a batch.",
          [this](const Words&) { request_.range.scope = Scope::Batch; }}},
        {{"Clip the brightest 0.1% of a projection:",
          "gput mip -i data/txs.nrrd | gput quantize -max 0.1% -o mip.png"},
         {"Apply a window:", "gput quantize --window 400 800 -i data/txs.nrrd -o windowed.nrrd"}}};
    std::ranges::copy(rangeOptions(request_.range, "becomes 0", setting.asUnu),
                      std::inserter(usage.options, usage.options.begin() + 1));
    return usage;
  }

  void check() override {
    if (window_) {
      if (request_.range.low != ops::RangeEnd{} || request_.range.high != ops::RangeEnd{}) {
        refuseWindowWithEnds();
      }
      request_.range.low = {window_->low, false};
      request_.range.high = {window_->high, false};
    }
  }

  [[nodiscard]] bool spansBatch() const override { return request_.range.scope == Scope::Batch; }

  Outcome build(Graph& graph, Arrays inputs) override {
    ops::QuantizeParams request = request_;
    if (const Header& input = inputs[0]->header(); isMaskOrLabels(input) && !setting.asUnu) {
      request.range.blind8 = false;
      // A mask that is 1 everywhere is still white.
      if (!isLabelMap(input) && request.range.low == ops::RangeEnd{})
        request.range.low = {0, false};
    }
    const Array levels = ops::quantize(graph, inputs[0], request);
    const bool isFigure =
        request.bits == 8 && Axes(levels->header()).space.size() == 2 && !setting.asUnu;
    return isFigure ? ops::withHeader(graph, levels, anonymous(levels->header())) : levels;
  }

 private:
  ops::QuantizeParams request_;
  std::optional<ops::ValueRange> window_;
};

}  // namespace

std::unique_ptr<Command> makeQuantize() { return std::make_unique<Quantize>(); }

}  // namespace gput::cmds
