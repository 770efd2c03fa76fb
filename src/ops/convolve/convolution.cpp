#include "ops/convolve/convolution.h"

#include "ops/convolve/marching_convolution.h"
#include "ops/convolve/normalised_convolution.h"
#include "ops/convolve/separable_convolver.h"

namespace gput::ops {
namespace {

// Channels up to this many are never cut apart.
constexpr int64_t kMostChannels = 16;

Derivation::Values valuesOf(const Header& input, const Header& output,
                            const ConvolveParams& params) {
  const auto [boundary, pad] = params.edges;
  const bool isMask = params.isBinary || valueKindOf(input) == ValueKind::Mask;
  if (!std::ranges::all_of(params.axes, &AxisFilter::averages) ||
      (isMask && boundary == Boundary::Pad && pad != 0 && pad != 1)) {
    return Derivation::Values::Other;
  }
  const bool picks = std::ranges::none_of(params.axes, &AxisFilter::blends);
  return picks || (params.isBinary && !isFloating(output.type)) ? Derivation::Values::Kept
                                                                : Derivation::Values::Blended;
}

class Convolution : public Node {
 public:
  Convolution(const Header& input, Header result, const ConvolveParams& params)
      : type_(input.type),
        axes_(params.axes),
        boundary_(params.edges.boundary),
        work_(params.work),
        sumsAxisByAxis_(params.sumsAxisByAxis) {
    output = std::move(result);
    derivation.values = valuesOf(input, output, params);

    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      const AxisFilter& filter = axes_[axis];
      derivation.axes.push_back({axis, filter.sampling().position(0), 1 / filter.sampling().ratio(),
                                 params.edges.effectOf(filter.radius()),
                                 filter.blends() || filter.radius() >= 1});
      if (!filter.isIdentity()) filtered_.push_back(axis);
    }
    z_ = tilePreferences.slabAxis = chooseSlabAxis(input, filtered_);
    if (z_ >= 2 && axes_[0].isIdentity() && input.axes[0].size <= kMostChannels) {
      tilePreferences.wholeAxes = {0};
    }
    if (filtered_.empty()) filtered_ = {z_};
    std::ranges::reverse(filtered_);

    // Each pass meets the padding as the earlier passes would have left it.
    pads_.assign(z_ + 1, boundary_ == Boundary::Pad ? params.edges.pad : 0);
    for (size_t axis = z_; axis > 0; --axis) pads_[axis - 1] = pads_[axis] * axes_[axis].gain();

    const auto spreads = [](const AxisFilter& filter) { return filter.tapCount() > 1; };
    if (params.skipsNonFinite && std::ranges::any_of(axes_, spreads)) {
      normalised_.emplace(axes_, boundary_, type_, work_, output.type, params.fillsNonFinite);
    }
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    for (size_t axis = 0; axis <= z_; ++axis) {
      const Sampling& sampling = axes_[axis].sampling();
      // Whole rows are read faster than rows without their ends.
      box[axis] = outputBox[axis].size() == sampling.outputSize
                      ? Range{0, sampling.size}
                      : neededFor(axes_[axis].reach(outputBox[axis]), sampling.size, boundary_);
    }
    return {box};
  }

  // Sized for one launch per axis, which needs the most memory.
  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part& part,
                                             const gpu::Traits&) const override {
    Box between = part.needs[0].box;
    int64_t largest = 0;
    int64_t weights = 0;
    for (size_t axis = z_ + 1; axis-- > 0;) {
      between[axis] = outputBox[axis];
      if (axis > 0) largest = std::max(largest, between.count() * sizeOf(work_));
      if (axes_[axis].isUniform(boundary_)) continue;
      weights += outputBox[axis].size() * (axes_[axis].tapCount() + 1);
    }
    // Both the host and the device have the weights.
    const int64_t table =
        std::max<int64_t>(0, weights * int64_t{sizeof(double)} - kNegligibleTable);
    std::vector<int64_t> buffers{largest, largest, table, table};
    if (normalised_)
      std::ranges::copy(normalised_->scratch(part.needs[0].box, outputBox),
                        std::back_inserter(buffers));
    return buffers;
  }

  // Each axis is filtered over the halo of the axes after it. The first also reads its own halo.
  [[nodiscard]] double effort(const Box& outputBox) const override {
    Box between = needs(outputBox)[0];
    const double planesRead = static_cast<double>(between[z_].size()) *
                              axes_[z_].sampling().ratio() /
                              static_cast<double>(outputBox[z_].size());
    double taps = 0;
    for (size_t axis = z_ + 1; axis-- > 0;) {
      between[axis] = outputBox[axis];
      taps += static_cast<double>(between.count()) * static_cast<double>(axes_[axis].tapCount());
    }
    return planesRead + taps / 8 / static_cast<double>(outputBox.count());
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& in = work.inputs[0];
    const Tile& out = work.output;
    if (!convolver_) {
      convolver_.emplace(device, work_, boundary_, sumsAxisByAxis_);
      if (type_ == output.type && work_ == SampleType::Float) {
        marching_ = MarchingConvolution::choose(device, output, axes_, boundary_);
      }
    }
    if (marching_) {
      marching_->run(device, in, out, convolver_->flag());
    } else {
      convolver_->run(in, type_, out, output.type, tapsFor(device, in, out),
                      normalised_.has_value());
    }
    if (normalised_ && convolver_->flag().wasRaised()) {
      normalised_->run(device, *convolver_, in, out, tapsFor(device, in, out));
    }
  }

 private:
  std::span<const AxisTaps> tapsFor(gpu::Device& device, const Tile& in, const Tile& out) {
    for (size_t i = 0; i < filtered_.size(); ++i) {
      const size_t axis = filtered_[i];
      if (i < taps_.size() && out.box[axis] == lastOutput_[axis]) continue;
      AxisTaps taps(device, axis, axes_[axis].taps(out.box[axis], in.box[axis], boundary_), work_,
                    pads_[axis]);
      if (i < taps_.size()) {
        taps_[i] = std::move(taps);
      } else {
        taps_.push_back(std::move(taps));
      }
    }
    lastOutput_ = out.box;
    return taps_;
  }

  SampleType type_;
  std::vector<AxisFilter> axes_;
  Boundary boundary_;
  SampleType work_;
  bool sumsAxisByAxis_;
  std::vector<size_t> filtered_;  // slowest first
  size_t z_;                      // the slab axis
  std::vector<double> pads_;

  std::optional<SeparableConvolver> convolver_;
  std::optional<MarchingConvolution> marching_;
  std::optional<NormalisedConvolution> normalised_;

  // Neighbouring tiles have most of their taps in common.
  Box lastOutput_;
  std::vector<AxisTaps> taps_;
};

// Returns the slowest filtered axis if it shrinks 8 times or more and its halo is very large.
std::optional<size_t> axisToShrinkFirst(const Header& input, const std::vector<AxisFilter>& axes) {
  size_t z = axes.size() - 1;
  while (z > 0 && axes[z].isIdentity()) --z;
  const int64_t haloBytes = input.stride(z) * axes[z].tapCount() * sizeOf(input.type);
  const bool hasOthers = !std::ranges::all_of(std::span(axes).first(z), &AxisFilter::isIdentity);
  if (!hasOthers || axes[z].sampling().ratio() > 1.0 / 8 || haloBytes < 64 * kMiB) {
    return std::nullopt;
  }
  return z;
}

// Returns the axes that are filtered by a node each, before one node filters the rest.
std::vector<size_t> axesToTakeFirst(const Header& input, const ConvolveParams& params) {
  std::vector<size_t> axes;
  if (!params.sumsAxisByAxis) {
    if (const std::optional<size_t> z = axisToShrinkFirst(input, params.axes)) axes.push_back(*z);
    return axes;
  }
  for (size_t axis = 0; axis < params.axes.size(); ++axis) {
    if (!params.axes[axis].isIdentity()) axes.push_back(axis);
  }
  if (!axes.empty()) axes.pop_back();
  return axes;
}

// Alone, an axis needs no halo on the others. Its sums stay in the work type, so no byte changes.
Array convolveOneAxis(Graph& graph, Array input, size_t axis, ConvolveParams params) {
  std::vector<int64_t> sizes;
  for (AxisFilter& filter : params.axes) {
    if (sizes.size() != axis) filter = AxisFilter(filter.sampling().size);
    sizes.push_back(filter.sampling().outputSize);
  }
  const auto node =
      std::make_shared<Convolution>(input->header(), makeHeader(params.work, sizes), params);
  node->derivation = {};
  return graph.add(node, input);
}

}  // namespace

Array convolve(Graph& graph, Array input, Header output, ConvolveParams params) {
  const auto whole = std::make_shared<Convolution>(input->header(), output, params);
  Array begun = input;
  for (const size_t axis : axesToTakeFirst(input->header(), params)) {
    begun = convolveOneAxis(graph, begun, axis, params);
    if (!params.sumsAxisByAxis) params.edges.pad *= params.axes[axis].gain();
    params.axes[axis] = AxisFilter(output.axes[axis].size);
  }
  if (begun == input) return graph.add(whole, input);
  const auto rest = std::make_shared<Convolution>(begun->header(), std::move(output), params);
  rest->derivation = whole->derivation;
  return graph.add(rest, {&begun, 1}, input);
}

}  // namespace gput::ops
