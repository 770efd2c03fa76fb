#include "ops/convolve/resample.h"
#include "cmds/parsing/kernel_text.h"
#include "cmds/parsing/options.h"
#include "cmds/parsing/spatial_options.h"
#include "cmds/teem/teem_command.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

// One value of -s: the new size is size * factor / divisor + added.
struct SizeRule {
  enum class Kind { Untouched, Computed, KeepsAspect };
  Kind kind = Kind::Computed;
  double factor = 1;
  double divisor = 1;
  double added = 0;
};

SizeRule parseSizeRule(const std::string& text) {
  const auto count = [&](size_t from, int64_t least) {
    return static_cast<double>(parseInteger(text.substr(from), least, kMaxSamples));
  };
  if (text == "=") return {SizeRule::Kind::Untouched};
  if (text == "a") return {SizeRule::Kind::KeepsAspect};
  if (text.starts_with('x')) return {.factor = parsePositive(text.substr(1))};
  if (text.starts_with('/')) return {.divisor = parsePositive(text.substr(1))};
  if (text.starts_with("+=")) return {.added = count(2, 0)};
  if (text.starts_with("-=")) return {.added = -count(2, 0)};
  return {.factor = 0, .added = count(0, 1)};
}

class Resample : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "resample",
        "Change the number of samples along any axes",
        {"As `unu resample`, within 1 in the last place. The kernel widens when an axis shrinks, "
         "and the origin and spacing follow the new samples."},
        {{"-s,--size", "SIZE...",
          "For each axis: = to leave it alone, a count, xFACTOR, /DIVISOR, +=N, -=N, or a to keep "
          "the aspect ratio.",
          storeEach(sizes_, parseSizeRule)},
         spacingOption(spacings_, "In place of -s: the new spacing."),
         {"-k,--kernel", "KERNEL",
          "box, tent, cubic:B,C, gauss:SIGMA[,CUT], hann:RADIUS, black:RADIUS, nearest (unu's "
          "cheap), or any other of Teem's, such as bspln3, c4hexic or dgauss:SIGMA,CUT. Default: "
          "nearest for a label map, such as a .seg.nrrd, else cubic:0,0.5.",
          store(curve_, [](const std::string& text) { return parseCurve(text); }), curveNames()},
         choiceOption("-c,--center", "CENTERING",
                      "cell or node, for axes whose header does not say. Default: cell.", nodes_,
                      {"cell", "node"}),
         {"-co,--center-override", "", "Use -c even where the header says.", raise(overrides_)},
         {"-nrn", "", "Do not normalise the weights.", raise(unnormalised_)},
         nonFiniteOption(nonFinite_),
         typeOption(type_, "Type of the result. Default: the input's."),
         channelAxisOption(hints_),
         teemOption(
             {"-off,--offset", "SHIFT...", "Shift the new samples along each axis, in old ones."}),
         teemOption({"-min,--minimum", "POSITION...", "Where the new samples begin on each axis."}),
         teemOption({"-max,--maximum", "POSITION...", "Where they end."}),
         teemOption({"-old", "", "Use Teem's older resampler."}),
         teemOption({"-cheap", "", "With -old, do not widen the kernel."}),
         teemOption({"-verbose", "LEVEL", "Has no effect on the result."})},
        {{"Halve a volume:", "gput resample -s x0.5 x0.5 x0.5 -i data/txs.nrrd -o half.nrrd"},
         {"Make its voxels 1 mm cubes:",
          "gput resample --spacing 1 -i data/txs.nrrd -o cubes.nrrd"},
         {"Change only the spacing within each slice:",
          "gput resample --spacing 1 1 = -i data/txs.nrrd -o coarse.nrrd"}}};
    std::ranges::copy(edgeOptions(edges_), std::inserter(usage.options, usage.options.begin() + 3));
    return usage;
  }

  void check() override {
    if (sizes_.empty() == spacings_.empty()) throw UsageError("give either -s or --spacing");
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    const Spacings spacings = onEachAxis("--spacing", spacings_, input, hints_);
    const Samplings samplings = sizes_.empty() ? bySpacings(input, spacings) : bySizes(input);
    return ops::resample(graph, inputs[0],
                         {samplings, curve_, !unnormalised_, edges_, type_.value_or(input.type),
                          spacings, nonFinite_});
  }

 private:
  using Samplings = std::vector<std::optional<ops::Sampling>>;

  [[nodiscard]] bool hasCells(const Axis& axis) const {
    return overrides_ || axis.centering == Centering::Unknown ? !nodes_
                                                              : axis.centering == Centering::Cell;
  }

  [[nodiscard]] Samplings bySizes(const Header& input) const {
    if (sizes_.size() != input.axes.size()) {
      throw Error("-s has {} values, but this {} array has {} axes", sizes_.size(),
                  input.shapeText(), input.axes.size());
    }
    Samplings samplings(sizes_.size());
    double ratioSum = 0;
    int computed = 0;
    for (const SizeRule::Kind kind : {SizeRule::Kind::Computed, SizeRule::Kind::KeepsAspect}) {
      for (size_t axis = 0; axis < sizes_.size(); ++axis) {
        const SizeRule& rule = sizes_[axis];
        if (rule.kind != kind) continue;
        const auto size = static_cast<double>(input.axes[axis].size);
        double wanted = size * rule.factor / rule.divisor + rule.added;
        if (kind == SizeRule::Kind::KeepsAspect) {
          if (computed == 0) throw Error("-s a needs another axis that is given a size");
          wanted = size * ratioSum / computed;
        }
        const int64_t made = ops::roundedSize(wanted, axis);
        samplings[axis] =
            ops::Sampling::whole(input.axes[axis].size, made, hasCells(input.axes[axis]));
        if (kind == SizeRule::Kind::KeepsAspect) continue;
        ratioSum += static_cast<double>(made) / size;
        ++computed;
      }
    }
    return samplings;
  }

  [[nodiscard]] Samplings bySpacings(const Header& input, const Spacings& spacings) const {
    Samplings samplings(spacings.size());
    for (size_t axis = 0; axis < spacings.size(); ++axis) {
      if (const std::optional<Length>& spacing = spacings[axis]) {
        samplings[axis] = ops::samplingAt(*spacing, input, axis, hasCells(input.axes[axis]));
      }
    }
    return samplings;
  }

  std::vector<SizeRule> sizes_;
  Spacings spacings_;
  std::optional<ops::Curve> curve_;
  ops::Edges edges_;
  ops::NonFinite nonFinite_ = ops::NonFinite::Spreads;
  bool nodes_ = false;
  bool overrides_ = false;
  bool unnormalised_ = false;
  std::optional<SampleType> type_;
  AxisHints hints_;
};

}  // namespace

std::unique_ptr<Command> makeResample() { return std::make_unique<Resample>(); }

}  // namespace gput::cmds
