#include "cmds/parsing/options.h"
#include "ops/pointwise/equalize.h"
#include "ops/reduce/histogram.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

class Heq : public Command {
 public:
  Usage usage() override {
    return {
        "heq",
        "Equalise the histogram",
        {"As `unu heq`. The samples keep their type and range, and are spread evenly over it."},
        {required({"-b,--bin", "N",
                   "The number of bins, from 5. Teem runs the command for more than 2^20.",
                   storeInteger(bins_, 5, kMaxSamples)}),
         {"-a,--amount", "A", "From 0 for no change to 1 for all of it. Default: 1.",
          store(amount_, parseFinite)},
         {"-s,--smart", "[N]",
          "Pass over this many bins of constant background. Teem runs the command, unless it is 0.",
          [this](const Words& words) {
            isSmart_ = words.empty() || parseInteger(words[0], 0, kMaxSamples) > 0;
          }},
         teemOption(teemOutput("-m,--map", "Also save the mapping, for `rmap`."))},
        {{"Bring out the detail in a slice:",
          "gput slice -a 2 -p 30 -i data/txs.nrrd then heq -b 3000 then quantize -o detail.png"}}};
  }

  void check() override {
    if (isSmart_ || bins_ > ops::kMostBins) throw LeftToTeem();
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    // unu holds the amount in a float.
    return ops::equalize(graph, inputs[0], bins_, static_cast<float>(amount_), setting.asUnu);
  }

 private:
  int64_t bins_ = 0;
  double amount_ = 1;
  bool isSmart_ = false;
};

}  // namespace

std::unique_ptr<Command> makeHeq() { return std::make_unique<Heq>(); }

}  // namespace gput::cmds
