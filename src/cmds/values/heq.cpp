#include "cmds/parsing/options.h"
#include "ops/pointwise/equalize.h"
#include "ops/reduce/histogram.h"

namespace gput::cmds {
namespace {

class Heq : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Equalise the histogram";
    usage.keywords = "equalize equalise contrast";
    usage.text = {
        "Remaps the values so that they are spread evenly over their range, which raises the "
        "contrast. The type and the range stay the same."};
    usage.require("-b,--bin", "N",
                  "The number of bins, from 5. With more than 2^20 bins, Teem runs the command.",
                  storeInteger(bins_, 5, kMaxSamples));
    usage.add("-a,--amount", "A", "The strength, from 0 for no change to 1. Default: 1.",
              store(amount_, parseFinite));
    usage.add("-s,--smart", "[N]",
              "Ignore up to this many bins of constant background. Unless it is 0, Teem runs the "
              "command.",
              [this](const Words& words) {
                isSmart_ = words.empty() || parseInteger(words[0], 0, kMaxSamples) > 0;
              });
    usage.add(teemOption(
        fileOption(FileKind::ArrayOutput, "-m,--map", "Also save the mapping, for `rmap`.")));
    usage.example(
        "Bring out the detail in a slice:",
        "gput slice -a 2 -p 30 -i data/txs.nrrd then heq -b 3000 then quantize -o detail.png");
  }

  void check() override {
    if (isSmart_ || bins_ > ops::kMostBins) leftToTeem.emplace();
  }

  Array build(Graph& graph, JobIo& job) override {
    // unu holds the amount in a float.
    return ops::equalize(graph, job.input, bins_, static_cast<float>(amount_),
                         policies.castsTruncate);
  }

  int64_t bins_ = 0;
  double amount_ = 1;
  bool isSmart_ = false;
};

const Verb kHeqVerb("heq", Group::Values, create<Heq>);

}  // namespace
}  // namespace gput::cmds
