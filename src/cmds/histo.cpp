#include "cmds/parsing/range_options.h"
#include "ops/reduce/histogram.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

class Histo : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "histo",
        "Count the samples in equal bins",
        {"As `unu histo`. The result has one axis, whose extent is the range. Samples outside "
         "it are left out, as are NaN and infinity."},
        {required({"-b,--bins", "N",
                   "The number of bins. Teem runs the command for more than 2^20.",
                   store(bins_, parseSize)}),
         typeOption(type_, "Type of the counts. Default: uint."),
         teemOption(teemInput("-w,--weight", "How much each sample counts."))},
        {{"Print a histogram:", "gput histo -b 16 -i data/txs.nrrd -f text"},
         {"Draw one:", "gput histo -b 256 -i data/txs.nrrd then dhisto -h 200 -o histogram.png"}}};
    std::ranges::copy(rangeOptions(range_, "the first bin begins at", setting.asUnu),
                      std::inserter(usage.options, usage.options.begin() + 1));
    return usage;
  }

  void check() override {
    if (bins_ > ops::kMostBins) throw LeftToTeem();
    range_.bins = 10 * bins_;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const auto [low, high] = ops::findRange(graph, inputs[0], range_);
    graph.retainOnly({});
    return ops::histogram(graph, inputs[0], low, high, bins_, type_.value_or(SampleType::UInt),
                          setting.asUnu);
  }

 private:
  int64_t bins_ = 0;
  ops::RangeRequest range_;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeHisto() { return std::make_unique<Histo>(); }

}  // namespace gput::cmds
