#include "ops/pointwise/sepia.h"
#include "cmds/parsing/options.h"
#include "ops/pointwise/appearance.h"

namespace gput::cmds {
namespace {

class Sepia : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Tone a picture in sepia";
    usage.keywords = "tint";
    usage.text = {
        "Takes grey, grey with alpha, RGB or RGBA: 8-bit, 16-bit, or floating from 0 to 1. The "
        "result is RGB or RGBA of the same type, with alpha untouched. The W3C Filter Effects "
        "matrix is applied to the stored values, which are then rounded and clamped."};
    usage.add("--amount", "A", "The strength, from 0 for no change to 1. Default: 1.",
              store(amount_, parseAmount));
    usage.add(channelAxisOption(hints_));
    usage.example("Tone a PNG:", "gput sepia -i data/colors.png -o sepia.png");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Array picture = ops::convertToRgb(graph, ops::applyPalette(graph, job.input));
    return ops::sepia(graph, picture, amount_, hints_);
  }

  static double parseAmount(const std::string& word) {
    const double amount = parseFinite(word);
    if (amount < 0 || amount > 1) throw UsageError("{} is not from 0 to 1", word);
    return amount;
  }

  double amount_ = 1;
  AxisHints hints_;
};

const Verb kSepiaVerb("sepia", Group::Figures, create<Sepia>);

}  // namespace
}  // namespace gput::cmds
