#include "ops/pointwise/sepia.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "ops/pointwise/appearance.h"

namespace gput::cmds {
namespace {

class Sepia : public Command {
 public:
  Usage usage() override {
    return {
        "sepia",
        "Tone a picture in sepia",
        {"Takes grey, grey with alpha, RGB or RGBA: 8-bit, 16-bit, or floating from 0 to 1. "
         "The result is RGB or RGBA of the same type, with alpha untouched. The W3C Filter "
         "Effects matrix is applied to the stored values, which are then rounded and clamped."},
        {{"--amount", "A", "From 0, for no change, to 1. Default: 1.", store(amount_, parseAmount)},
         channelAxisOption(hints_)},
        {{"Tone a PNG:", "gput sepia -i data/colors.png -o sepia.png"}}};
  }

  Outcome build(Graph& graph, Arrays stored) override {
    const std::array inputs{ops::convertToRgb(graph, ops::applyPalette(graph, stored[0]))};
    return ops::sepia(graph, inputs[0], amount_, hints_);
  }

 private:
  static double parseAmount(const std::string& word) {
    const double amount = parseFinite(word);
    if (amount < 0 || amount > 1) throw UsageError("{} is not from 0 to 1", word);
    return amount;
  }

  double amount_ = 1;
  AxisHints hints_;
};

}  // namespace

std::unique_ptr<Command> makeSepia() { return std::make_unique<Sepia>(); }

}  // namespace gput::cmds
