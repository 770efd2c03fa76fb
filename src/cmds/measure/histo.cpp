#include "cmds/parsing/range_options.h"
#include "ops/reduce/histogram.h"

namespace gput::cmds {
namespace {

class Histo : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Make a histogram, with equal bins";
    usage.keywords = "histogram hist";
    usage.text = {
        "The result is a 1-D array of counts, whose axis min and max record the range. Values "
        "outside the range, NaN and infinity are not counted."};
    usage.require("-b,--bins", "N",
                  "The number of bins. With more than 2^20 bins, Teem runs the command.",
                  store(bins_, parseSize));
    usage.add(rangeOptions(range_, "the first bin begins at", policies));
    usage.add(typeOption(type_, "Type of the counts. Default: uint."));
    usage.add(teemOption(
        fileOption(FileKind::Array, "-w,--weight", "An array with a weight for each sample.")));
    usage.example("Print a histogram:", "gput histo -b 16 -i data/txs.nrrd -f text");
    usage.example("Draw one:",
                  "gput histo -b 256 -i data/txs.nrrd then dhisto -h 200 -o histogram.png");
  }

  void check() override {
    if (bins_ > ops::kMostBins) leftToTeem.emplace();
    range_.bins = 10 * bins_;
  }

  Array build(Graph& graph, JobIo& job) override {
    const auto [low, high] = ops::findRange(graph, job.input, range_);
    graph.retainOnly({});
    return ops::histogram(graph, job.input, low, high, bins_, type_.value_or(SampleType::UInt),
                          policies.castsTruncate);
  }

  int64_t bins_ = 0;
  ops::RangeParams range_;
  std::optional<SampleType> type_;
};

const Verb kHistoVerb("histo", Group::Measure, create<Histo>);

}  // namespace
}  // namespace gput::cmds
