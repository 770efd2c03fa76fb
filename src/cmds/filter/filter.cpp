#include <cmath>

#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/kernel_text.h"
#include "cmds/parsing/options.h"
#include "ops/convolve/filter.h"
#include "ops/guessed_axes.h"
#include "ops/rank/rank_filter.h"
#include "ops/reduce/extremes.h"

namespace gput::cmds {
namespace {

constexpr double kWidestWindow = 65535;

// The relative error of a spacing that another program has rounded to a float.
constexpr double kRounding = 2e-7;

// Rounds a length in voxels that is all but a multiple of 0.5, so that a kernel that was meant to
// end on a voxel, or half way between two, still does.
double snapToHalves(double reach) {
  const double snapped = std::round(2 * reach) / 2;
  return std::abs(reach - snapped) < kRounding * reach ? snapped : reach;
}

// Returns the kernel's scale along an axis, in voxels.
double scaleOf(const ops::Curve& curve, const Header& input, size_t axis) {
  const double scale = curve.scale().inSamples(input, axis);
  if (curve.scale().unit.empty()) return scale;
  if (curve.isBox()) return snapToHalves(scale);

  // A Gaussian is cut just before its reach.
  const double reach = curve.support(scale);
  const double past = reach - std::floor(reach);
  return past > 0 && past < kRounding * reach ? scale * (1 - 2 * kRounding) : scale;
}

// One value of -k. By default it is "=", which leaves an axis alone.
struct AxisKernel {
  std::string text = "=";
  std::optional<ops::Curve> curve;
  std::vector<double> weights;
  std::optional<ops::Rank> rank;
  Length window;

  [[nodiscard]] bool filters() const { return text != "="; }
};

const Words kKernelNames{"median", "min", "max", "weights", "box", "tent", "gauss", "cubic"};

AxisKernel interpretKernel(const std::string& text) {
  AxisKernel kernel{text};
  if (!kernel.filters()) return kernel;
  const auto [name, parameters] = splitKernel(text);
  const auto kind =
      static_cast<size_t>(std::ranges::find(kKernelNames, name) - kKernelNames.begin());
  if (kind <= static_cast<size_t>(ops::Rank::Max)) {
    if (parameters.size() != 1) throw UsageError("write {0} as {0}:WIDTH", name);
    kernel.rank = static_cast<ops::Rank>(kind);
    kernel.window = parseLength(parameters[0]);
    if (kernel.window.unit.empty() && std::fmod(kernel.window.amount, 2) != 1) {
      throw UsageError("the window must be an odd whole number, to have a centre");
    }
  } else if (name == "weights") {
    for (const std::string& weight : parameters) kernel.weights.push_back(parseFinite(weight));
    if (parameters.size() % 2 == 0) {
      throw UsageError("weights needs an odd number of values, not {}", parameters.size());
    }
  } else {
    kernel.curve = parseCurve(text, kKernelNames);
  }
  return kernel;
}

AxisKernel parseKernel(const std::string& text) {
  return inContext(text, [&] { return interpretKernel(text); });
}

class Filter : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Smooth or denoise: Gaussian, box, median and more";
    usage.keywords = "smooth blur median gaussian gauss convolve sharpen";
    usage.text = {
        "Filters along up to three spatial axes, and keeps the size. Each channel, and each volume "
        "of a series, is filtered separately. Integer results are rounded and clamped. NaN counts "
        "as missing: it stays in place, and does not affect its neighbours.",
        "The linear kernels are box:WIDTH, tent:WIDTH (or linear), gauss:SIGMA[,CUT] (or gaussian; "
        "cut off at CUT sigmas, 3 by default), cubic:B,C, and the others of `resample`. "
        "weights:A,B,C,... convolves with an odd number of weights, which are not normalised.",
        "median:WIDTH, min:WIDTH and max:WIDTH are exact rank filters over a window of odd width. "
        "A median's window holds up to 65535 voxels. A label map accepts only these rank filters, "
        "unless its only label is 1 or you give -t float.",
        "A width or sigma is in voxels, or in world units as gauss:1.5mm (nm, um, mm, cm or m). A "
        "file that states no unit is taken to be in mm if it has an anatomical orientation, and "
        "otherwise in the unit that you type."};
    usage.add("-k,--kernel", "KERNEL...",
              "One kernel for all spatial axes, or one for each axis, with = to leave an axis "
              "alone. Default: box:3.",
              storeEach(kernels_, parseKernel), kKernelNames);
    usage.add(edgeOptions(edges_));
    usage.add(nonFiniteOption(nonFinite_));
    usage.add(typeOption(type_, "Type of the result. Default: the input's."));
    usage.add(channelAxisOption(hints_));
    usage.example("Blur by 1.5 mm in every direction:",
                  "gput filter -k gauss:1.5mm -i data/txs.nrrd -o smooth.nrrd");
    usage.example("Take the median within each slice:",
                  "gput filter -k median:5 median:5 = -i data/txs.nrrd -o clean.nrrd");
  }

  void check() override {
    const auto first = std::ranges::find_if(kernels_, &AxisKernel::filters);
    for (const AxisKernel& kernel : kernels_) {
      if (!kernel.filters()) continue;
      if (kernel.rank != first->rank) {
        throw UsageError("{} and {} cannot share one filter; join two with `then`", first->text,
                         kernel.text);
      }
      rank_ = kernel.rank;
    }
    if (rank_ && nonFinite_.value_or(ops::NonFinite::Spreads) != ops::NonFinite::Spreads)
      throw UsageError("-ne does not go with median, min or max");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    const std::vector<AxisKernel> kernels = kernelForEachAxis(input);
    if (kernels_.size() < 2) ops::noteGuessedChannels(graph, input, hints_);
    std::vector<size_t> inWorld;
    for (size_t axis = 0; axis < kernels.size(); ++axis) {
      const std::optional<ops::Curve>& curve = kernels[axis].curve;
      if (curve && !curve->isBox() && !curve->scale().unit.empty()) inWorld.push_back(axis);
    }
    if (inWorld.size() > 1) Geometry(input, inWorld).checkForRoundKernel();
    const SampleType type = type_.value_or(input.type);
    if (rank_)
      return ops::rankFilter(graph, job.input, *rank_, windows(input, kernels), edges_, type);
    std::vector<ops::AxisFilter> axes = filters(input, kernels);
    const bool roundsLabels = isLabelMap(input) && !(type_ && isFloating(*type_)) &&
                              std::ranges::any_of(axes, &ops::AxisFilter::blends);
    if (roundsLabels) checkOneLabel(graph, job.input);
    return ops::filter(graph, job.input, std::move(axes), edges_, type,
                       nonFinite_.value_or(ops::NonFinite::Stays), roundsLabels);
  }

  static void checkOneLabel(Graph& graph, Array map) {
    const ops::Extremes labels = ops::findExtremes(graph, map);
    if (labels.least < 0 || labels.greatest > 1) {
      throw Error(
          "this kernel would blend the labels; give -k median:3 to keep them, or -t float for a "
          "result that is no label map");
    }
  }

  [[nodiscard]] std::vector<AxisKernel> kernelForEachAxis(const Header& input) const {
    const std::vector<size_t> spatial = Axes(input, hints_).space;
    if (spatial.empty())
      throw Error("no axis is spatial; to filter anyway, give --channel-axis none");
    const bool namesEveryAxis = kernels_.size() == input.axes.size();
    if (!namesEveryAxis && kernels_.size() != 1 && kernels_.size() != spatial.size()) {
      throw Error("-k has {} kernels, but this {} array has {} spatial axes", kernels_.size(),
                  input.shapeText(), spatial.size());
    }
    if (namesEveryAxis) {
      for (size_t axis = 0; axis < kernels_.size(); ++axis) {
        if (kernels_[axis].filters() && std::ranges::count(spatial, axis) == 0) {
          throw Error("axis {} holds channels or a series; give it =, or use --channel-axis", axis);
        }
      }
      return kernels_;
    }
    std::vector<AxisKernel> kernels(input.axes.size());
    for (size_t i = 0; i < spatial.size(); ++i) kernels[spatial[i]] = kernels_[i % kernels_.size()];
    return kernels;
  }

  static std::vector<int64_t> windows(const Header& input, const std::vector<AxisKernel>& kernels) {
    std::vector<int64_t> widths;
    for (const AxisKernel& kernel : kernels) {
      const double width = snapToHalves(kernel.window.inSamples(input, widths.size()));
      if (width > kWidestWindow)
        throw Error("a window may be up to {} samples wide", kWidestWindow);
      widths.push_back(2 * static_cast<int64_t>(width / 2) + 1);
    }
    return widths;
  }

  static std::vector<ops::AxisFilter> filters(const Header& input,
                                              const std::vector<AxisKernel>& kernels) {
    std::vector<ops::AxisFilter> axes;
    for (const AxisKernel& kernel : kernels) {
      const int64_t size = input.axes[axes.size()].size;
      if (kernel.curve) {
        const double scale = scaleOf(*kernel.curve, input, axes.size());
        axes.emplace_back(*kernel.curve, scale, ops::Sampling::whole(size, size, true), true);
      } else {
        axes.push_back(kernel.filters() ? ops::AxisFilter(size, kernel.weights)
                                        : ops::AxisFilter(size));
      }
    }
    return axes;
  }

  std::vector<AxisKernel> kernels_{parseKernel("box:3")};
  std::optional<ops::Rank> rank_;
  ops::Edges edges_;
  std::optional<ops::NonFinite> nonFinite_;
  std::optional<SampleType> type_;
  AxisHints hints_;
};

const Verb kFilterVerb("filter", Group::Filter, create<Filter>, kEveryday);

}  // namespace
}  // namespace gput::cmds
