#include <cmath>

#include "cmds/shared/levels.h"
#include "cmds/shared/options.h"
#include "cmds/shared/range_survey.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

RangeEnd parseRangeEnd(const std::string& word) {
  if (!word.ends_with('%')) {
    // unu's way of saying that an end is not given.
    if (std::isnan(parseNumber(word))) return {};
    return {parseFinite(word), false};
  }
  const double percent = parseFinite(word.substr(0, word.size() - 1));
  if (std::abs(percent) > 100) throw UsageError("{} is more than all of the data", word);
  return {percent};
}

class Quantization : public Map {
 public:
  Quantization(const Header& input, int64_t bits, double gamma, std::shared_ptr<RangeSurvey> range)
      : input_(input.type), gamma_(gamma), range_(std::move(range)) {
    survey = range_;
    output = input;
    output.type = unsignedOfSize(bits / 8);
    output.sampleUnits.clear();
  }

  void settle() override {
    output.oldMin = range_->low();
    output.oldMax = range_->high();
    if (gamma_ != 1) {
      output.recordOperation("gamma", fmt::format("{:g},{:g},{:g}", output.oldMin, output.oldMax,
                                                  1 / std::abs(gamma_)));
    }
    output.recordOperation("quantize", std::to_string(8 * sizeOf(output.type)));
  }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    const Levels levels(output.oldMin, output.oldMax, highestValue(output.type) + 1);
    device.launch(
        levels.program(input_).type("OUT", output.type).define("GAMMA", gamma_ != 1).gpuLanes(8),
        "quantize", gpu::Samples{made.count()},
        {inputs[0].buffer, made.buffer, made.count(), levels, 1 / gamma_});
  }

 private:
  SampleType input_;
  double gamma_;
  std::shared_ptr<RangeSurvey> range_;
};

class Quantize : public Command {
 public:
  Usage usage() override {
    const Words depths{"8", "16", "32"};
    return {
        "quantize",
        "Map a range of values to 8, 16 or 32 bits",
        {"Gives the samples of `unu quantize`, and records the range as `old min` and `old max`. "
         "NaN becomes 0 and infinities clamp; neither counts towards the range."},
        {{"-b,--bits", "BITS", "8, 16 or 32. Default: 8.",
          [=, this](const Words& words) {
            bits_ =
                8 << parseChoice("depth", std::to_string(parseInteger(words[0], 8, 32)), depths);
          },
          depths},
         {"-min,--minimum", "V|P%",
          "The value that becomes 0, or the share of samples to clip at the "
          "bottom. Default: the least sample.",
          store(range_.low, parseRangeEnd)},
         {"-max,--maximum", "V|P%",
          "Likewise at the top: 1% clips the top 1%. Default: the greatest sample.",
          store(range_.high, parseRangeEnd)},
         {"--window", "CENTRE WIDTH", "The CT spelling of -min and -max.",
          [this](const Words& words) {
            window_ = {parseFinite(words[0]), parsePositive(words[1])};
          }},
         {"-hb,--bins", "N", "Histogram bins for percentiles. Default: 5000.",
          storeInteger(range_.bins, 5, 1 << 20)},
         {"-blind8",
          "BOOL",
          "Whether 8-bit input is taken to span its whole type. Default: true.",
          store(range_.blind8, parseBool),
          {"true", "false"}},
         {"-g,--gamma", "GAMMA", "Above 1 brightens, below 1 darkens, and below 0 also inverts.",
          store(gamma_, parseFinite)},
         {"--shared-range", "", "Find one range for all the files of a batch.", raise(shares_)}},
        {{"Clip the brightest 0.1% of a projection:",
          "gput mip -i data/txs.nrrd | gput quantize -max 0.1% -o mip.png"},
         {"Apply a window:", "gput quantize --window 400 800 -i data/txs.nrrd -o windowed.nrrd"}}};
  }

  void check() override {
    if (gamma_ == 0) throw UsageError("-g cannot be 0");
    if (window_) {
      if (range_.low != RangeEnd{} || range_.high != RangeEnd{}) {
        throw UsageError("--window sets both ends, so it cannot go with -min or -max");
      }
      const auto [centre, width] = *window_;
      range_.low = {centre - width / 2, false};
      range_.high = {centre + width / 2, false};
    }
    const auto clipped = [](const RangeEnd& end) {
      return end.isPercent ? std::max(0.0, end.amount) : 0;
    };
    if (const double percent = clipped(range_.low) + clipped(range_.high); percent > 50) {
      printWarning(fmt::format(
          "this clips {:g}% of the samples; for the 99th percentile, write -max 1%", percent));
    }
    if (shares_) shared_ = std::make_shared<RangeSurvey>(range_, std::nullopt);
  }

  [[nodiscard]] Survey* batchSurvey() const override { return shared_.get(); }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    auto stage = std::make_unique<Quantization>(
        inputs[0], bits_, gamma_,
        shared_ ? shared_ : std::make_shared<RangeSurvey>(range_, inputs[0].type));
    const bool spansType = range_.blind8 && range_.low == RangeEnd{} && range_.high == RangeEnd{};
    if (inputs[0].type == SampleType::UChar && bits_ == 8 && gamma_ == 1 && spansType) {
      stage->derivation.values = Derivation::Values::Kept;
    }
    return stage;
  }

 private:
  int64_t bits_ = 8;
  RangeRequest range_;
  std::optional<std::pair<double, double>> window_;
  double gamma_ = 1;
  bool shares_ = false;
  std::shared_ptr<RangeSurvey> shared_;
};

}  // namespace

std::unique_ptr<Command> makeQuantize() { return std::make_unique<Quantize>(); }

}  // namespace gput::cmds
