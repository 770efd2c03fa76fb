#include "ops/convolve/resample.h"
#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/kernel_text.h"
#include "cmds/parsing/options.h"
#include "cmds/parsing/spatial_options.h"
#include "ops/convolve/rounding.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/reshape.h"
#include "ops/segment/recognition.h"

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

class Resample : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Change the size or the voxel spacing";
    usage.keywords = "resize scale rescale zoom downsample upsample shrink isotropic";
    usage.text = {
        "Interpolates the array to new sizes or a new spacing, over the same field of view. When "
        "an axis shrinks, the kernel widens to prevent aliasing. The origin and spacing in the "
        "header follow the new voxels.",
        "A label map, which is recognised by its header or its values, is not blended. NaN counts "
        "as missing: a result is NaN only where its nearest input voxel is."};
    usage.add("-s,--size", "SIZE...",
              "The new size of each axis: a count, xFACTOR, /DIVISOR, +=N, -=N, = to leave it "
              "alone, or the letter `a` to keep the aspect ratio.",
              storeEach(sizes_, parseSizeRule));
    usage.add(spacingOption(spacings_, "Instead of -s: the new voxel spacing."));
    usage.add("-k,--kernel", "KERNEL",
              "The interpolation kernel: nearest (or cheap), linear (or tent), box, cubic:B,C, "
              "gauss:SIGMA[,CUT], hann:RADIUS, black:RADIUS, or any other of Teem's, such as "
              "bspln3, c4hexic or dgauss:SIGMA,CUT. Default: nearest for a label map, else "
              "cubic:0,0.5 (Catmull-Rom).",
              store(curve_, [](const std::string& text) { return parseCurve(text); }),
              curveNames());
    usage.add(edgeOptions(edges_));
    usage.add(choiceOption("-c,--center", "CENTERING",
                           "For axes whose header does not say: cell aligns the outer edges of the "
                           "old and new voxels, and node their outer centres. Default: cell.",
                           nodes_, {"cell", "node"}));
    usage.add("-co,--center-override", "", "Use -c even for axes whose header states a centering.",
              setTrue(overrides_));
    usage.add("-nrn", "", "Do not scale the kernel's weights to sum to 1.", setTrue(unnormalised_));
    usage.add(nonFiniteOption(nonFinite_));
    usage.add(typeOption(type_, "Type of the result. Default: the input's."));
    usage.add(channelAxisOption(hints_));
    usage.add(positionOption("-off,--offset",
                             "Shift the new voxels along each axis, by this many input voxels.",
                             offsets_));
    usage.add(positionOption("-min,--minimum",
                             "Where the new voxels begin on each axis, as an index of the input.",
                             lows_));
    usage.add(positionOption("-max,--maximum",
                             "Where the new voxels end on each axis, as an index of the input.",
                             highs_));
    usage.add(teemOption({"-old", "", "Use Teem's older resampler."}));
    usage.add(teemOption({"-cheap", "", "With -old, do not widen the kernel."}));
    usage.add(ownOrTeems({"-verbose", "LEVEL",
                          "Accepted for compatibility with unu; it does not change the result."}));
    usage.example("Halve a volume:",
                  "gput resample -s x0.5 x0.5 x0.5 -i data/txs.nrrd -o half.nrrd");
    usage.example("Make its voxels 1 mm cubes:",
                  "gput resample --spacing 1 -i data/txs.nrrd -o cubes.nrrd");
    usage.example("Change only the spacing within each slice:",
                  "gput resample --spacing 1 1 = -i data/txs.nrrd -o coarse.nrrd");
  }

  void check() override {
    if (sizes_.empty() == spacings_.empty()) throw UsageError("give either -s or --spacing");
    if (lows_.size() != highs_.size())
      throw UsageError("-min and -max need as many values as each other");
    if (!lows_.empty() && !(offsets_.empty() && spacings_.empty()))
      throw UsageError("-min and -max go with neither -off nor --spacing");
    const bool sparesColours = sizes_.size() != 3 || sizes_[0].kind == SizeRule::Kind::Untouched;
    const bool mayPick = !type_ && (!curve_ || curve_->picksNearest());
    if (sparesColours && mayPick) files.arrays[0].kind = FileKind::PaletteIndices;
  }

  Array build(Graph& graph, JobIo& job) override {
    const Array array = ops::labelsOrColours(graph, job.input, sizes_.size(), "-k linear");
    const Header& input = array->header();
    const Spacings spacings = onEachAxis("--spacing", spacingsInOneUnit(input), input, hints_);
    Samplings samplings = sizes_.empty() ? bySpacings(input, spacings) : bySizes(input);
    place(samplings);
    if (spacings_.size() == 1) ops::noteGuessedChannels(graph, input, hints_);

    const bool choosesKernel = !curve_ && !policies.ignoresMeaning;
    const Array source = ops::withStatedStarts(
        graph, choosesKernel ? ops::recogniseLabelsOrMask(graph, array, "-k cubic") : array,
        [&](size_t axis) { return samplings[axis] && !policies.ignoresMeaning; });
    const bool picksLabels = !policies.ignoresMeaning && isLabelMap(source->header()) &&
                             (!curve_ || curve_->picksNearest());
    const SampleType type = type_.value_or(input.type);
    const Array result = ops::resample(
        graph, source,
        {samplings, curve_.value_or(ops::Curve(picksLabels ? "cheap" : "cubic:0,0.5")),
         !unnormalised_, edges_, picksLabels ? input.type : type, spacings,
         nonFinite_.value_or(policies.propagatesNan ? ops::NonFinite::Spreads
                                                    : ops::NonFinite::Stays),
         policies.resamplesAxisByAxis});
    return ops::roundedTo(graph, result, type);
  }

  using Samplings = std::vector<std::optional<ops::Sampling>>;

  [[nodiscard]] Option ownOrTeems(Option option) {
    return policies.resamplesAxisByAxis ? teemOption(std::move(option)) : option;
  }

  Option positionOption(std::string names, std::string help, std::vector<double>& positions) {
    return ownOrTeems(
        {std::move(names), "POSITION...", std::move(help), storeEach(positions, parseFinite)});
  }

  // One number is one length, even where the axes have different units.
  [[nodiscard]] Spacings spacingsInOneUnit(const Header& input) const {
    Spacings spacings = spacings_;
    if (spacings.size() != 1 || !spacings[0] || !spacings[0]->unit.empty()) return spacings;
    const std::string unit = Geometry(input, Axes(input, hints_).space).unit;
    if (inNanometres(unit) > 0) spacings[0]->unit = unit;
    return spacings;
  }

  // Applies -off, or -min and -max, to the samplings.
  void place(Samplings& samplings) const {
    const size_t count = std::max(offsets_.size(), lows_.size());
    if (count > 0 && count != samplings.size()) {
      throw Error("{} has {} values, but this array has {} axes", lows_.empty() ? "-off" : "-min",
                  count, samplings.size());
    }
    for (size_t axis = 0; axis < count; ++axis) {
      std::optional<ops::Sampling>& sampling = samplings[axis];
      if (!sampling) continue;
      sampling->low = lows_.empty() ? sampling->low + offsets_[axis] : lows_[axis];
      sampling->high = lows_.empty() ? sampling->high + offsets_[axis] : highs_[axis];
      if (sampling->high < sampling->low)
        throw Error("-max is below -min on axis {}; `flip` reverses an axis", axis);
      if (std::max(-sampling->low, sampling->high) > 0x1p29 + static_cast<double>(sampling->size)) {
        throw Error("the new samples lie over 2^29 from the input on axis {}", axis);
      }
    }
  }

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
        const int64_t outputSize = ops::roundedSize(wanted, axis);
        samplings[axis] =
            ops::Sampling::whole(input.axes[axis].size, outputSize, hasCells(input.axes[axis]));
        if (kind == SizeRule::Kind::KeepsAspect) continue;
        ratioSum += static_cast<double>(outputSize) / size;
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
  std::vector<double> offsets_, lows_, highs_;
  std::optional<ops::Curve> curve_;
  ops::Edges edges_;
  std::optional<ops::NonFinite> nonFinite_;
  bool nodes_ = false;
  bool overrides_ = false;
  bool unnormalised_ = false;
  std::optional<SampleType> type_;
  AxisHints hints_;
};

const Verb kResampleVerb("resample", Group::Space, create<Resample>, kEveryday);

}  // namespace
}  // namespace gput::cmds
