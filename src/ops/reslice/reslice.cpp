#include "ops/reslice/reslice.h"

#include <algorithm>

#include "array/geometry/measurement_frame.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "kernels/render/volume.h"
#include "kernels/reslice/reslice.h"
#include "ops/convolve/rounding.h"
#include "ops/programs.h"
#include "ops/rearrange/reshape.h"
#include "ops/reslice/lattice.h"

namespace gput::ops {
namespace {

// Which of an array's axes are spatial, and which make layers that are each resliced alone.
struct ReslicedAxes {
  std::vector<size_t> spatial, layers;

  // An axis that the array lacks has one position.
  [[nodiscard]] Ranges3 rangesIn(const Box& box) const {
    Ranges3 ranges{{{0, 1}, {0, 1}, {0, 1}}};
    for (size_t i = 0; i < spatial.size(); ++i) ranges[i] = box[spatial[i]];
    return ranges;
  }

  void measure(const Box& box, int32_t* sizes, int32_t* strides) const {
    for (size_t i = 0; i < 3; ++i) {
      sizes[i] = static_cast<int32_t>(rangesIn(box)[i].size());
      strides[i] = i < spatial.size() ? static_cast<int32_t>(box.stride(spatial[i])) : 0;
    }
  }
};

int64_t backgroundBits(double value, SampleType type) {
  const std::string sample = gpu::scalar(type, nearestSample(value, type, "background")).value;
  int64_t bits = 0;
  std::memcpy(&bits, sample.data(), sample.size());
  return bits;
}

bool blends(Sampler sampler) { return sampler == Sampler::Tent || sampler == Sampler::Cubic; }

// `toPixels` maps the input's indices to those of a plane, whose z is in pixels too.
Contour contourOn(const AffineMap& toPixels) {
  // Voxels this many times longer than wide are thick slices.
  constexpr double kLeastThickness = 1.9;
  const auto sizeOf = [&](int axis) { return length(toPixels.columns[axis]); };
  const auto steepness = [&](int axis) {
    return std::abs(toPixels.columns[axis][2]) / sizeOf(axis);
  };
  const int across = std::ranges::max(std::array{2, 1, 0}, {}, steepness);
  int fine = (across + 1) % 3;
  int coarse = (across + 2) % 3;
  if (sizeOf(coarse) < sizeOf(fine)) std::swap(fine, coarse);
  const double ratio = sizeOf(coarse) / sizeOf(fine);
  return {{fine, coarse, across},
          steepness(fine) + steepness(coarse) > 1e-6,
          ratio < kLeastThickness ? 0 : static_cast<int32_t>(std::min(64.0, 5 * ratio))};
}

class Reslicer : public Node {
 public:
  Reslicer(const Header& input, ReslicedAxes from, Header result, ReslicedAxes to, Lattice lattice,
           Sampler sampler, const Contour& contour, double background)
      : whole_(Box::whole(input)),
        from_(std::move(from)),
        to_(std::move(to)),
        lattice_(std::move(lattice)),
        sampler_(sampler),
        contour_(contour),
        background_(backgroundBits(background, input.type)) {
    output = std::move(result);
    derivation = {
        .axes = std::vector(input.axes.size(), AxisChange{.reach = INFINITY, .combines = true}),
        .values = blends(sampler) ? Derivation::Values::Blended : Derivation::Values::Kept};
    for (size_t i = 0; i < from_.layers.size(); ++i)
      derivation.axes[from_.layers[i]] = {to_.layers[i]};
    for (size_t i = 0; i < std::min(from_.spatial.size(), to_.spatial.size()); ++i) {
      derivation.axes[from_.spatial[i]].becomes = to_.spatial[i];
    }
    Box plane = Box::whole(output);
    all_ = Reslicer::needs(plane)[0];
    Range& slowest = plane[to_.spatial.back()];
    slowest = Range{0, 1} + slowest.size() / 2;
    constexpr int64_t kFewPlanes = 8;
    isSteep_ = Reslicer::needs(plane)[0][from_.spatial.back()].size() > kFewPlanes;
    tilePreferences.takesMore = 4 * all_.count() >= all_.slabIn(whole_).count();
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = whole_;
    for (size_t i = 0; i < from_.spatial.size(); ++i) {
      int64_t more = sampler_ == Sampler::Cubic ? 1 : 0;
      if (sampler_ == Sampler::Contour && std::cmp_not_equal(i, contour_.axes[2])) {
        more = std::max(2, std::cmp_equal(i, contour_.axes[0]) ? contour_.reach : 0);
      }
      Range round = lattice_.samplesAround(to_.rangesIn(outputBox), i);
      if (lattice_.staysOnSample(i) && sampler_ != Sampler::Contour) {
        round.end = round.begin + 1;
        more = 0;
      }
      // A tile that misses the input still takes a sample of it.
      Range& range = box[from_.spatial[i]];
      range = {std::clamp<int64_t>(round.begin - more, 0, range.end - 1),
               std::clamp<int64_t>(round.end + more, 1, range.end)};
    }
    for (size_t i = 0; i < from_.layers.size(); ++i)
      box[from_.layers[i]] = outputBox[to_.layers[i]];
    return {box};
  }

  // Where each slab cuts through many planes, all share one copy of the volume if that fits.
  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    Box volumes = all_;
    const auto series = static_cast<int64_t>(volumes.axes.size() - from_.spatial.back() - 1);
    std::copy_n(outputBox.axes.rbegin(), series, volumes.axes.rbegin());
    if (!isSteep_ || volumes.count() > size.most) return Node::parts(outputBox, size);
    return {1, [volumes](int64_t) { return Part{{{0, volumes}}}; }};
  }

  [[nodiscard]] double effort(const Box&) const override {
    return sampler_ >= Sampler::Cubic ? 25 : 5;
  }

  // A launch takes the longest of the layers' axes, and one position of each other.
  void run(gpu::Device& device, const Work& work) override {
    const Box& in = work.inputs[0].box;
    const Box& outputBox = work.output.box;
    Volume volume{};
    from_.measure(in, volume.size, volume.stride);
    volume.planes = volume.size[2];
    Slices slices = slicesOf(in, outputBox);
    if (slices.unevenCount > 0 && !unevenSlices_)
      unevenSlices_ = device.table(lattice_.unevenSlices());
    std::vector<Layers> layers{{1}};
    for (size_t i = 0; i < from_.layers.size(); ++i) {
      const Range positions = outputBox[to_.layers[i]];
      const int64_t stride = in.stride(from_.layers[i]);
      layers.push_back({static_cast<int32_t>(positions.size()), static_cast<int32_t>(stride),
                        static_cast<int32_t>(outputBox.stride(to_.layers[i]))});
      volume.start += static_cast<int32_t>((positions.begin - in[from_.layers[i]].begin) * stride);
    }
    std::ranges::sort(layers, {}, &Layers::count);
    slices.layers = layers.back();
    layers.pop_back();
    const gpu::LaunchGrid grid = shareOut(slices, device.traits());
    int32_t launches = 1;
    for (const Layers& other : layers) launches *= other.count;
    for (int32_t launch = 0; launch < launches; ++launch) {
      Volume source = volume;
      slices.start = 0;
      for (int32_t rest = launch; const auto& [count, inStride, outStride] : layers) {
        source.start += rest % count * inStride;
        slices.start += rest % count * outStride;
        rest /= count;
      }
      constexpr std::array kKernels{"resliceNearest", "resliceTent", "resliceCubic",
                                    "resliceContour"};
      device.launch(resliceProgram(output.type, blends(sampler_)),
                    kKernels[static_cast<size_t>(sampler_)], grid,
                    {work.inputs[0].buffer, source, slices, unevenSlices_, work.output.buffer});
    }
  }

 private:
  [[nodiscard]] Slices slicesOf(const Box& in, const Box& outputBox) const {
    Slices slices{.background = background_,
                  .fractionBits = lattice_.fractionBits(),
                  .type = static_cast<int32_t>(output.type),
                  .unevenCount = static_cast<int32_t>(lattice_.unevenSlices().size()),
                  .firstSlice = static_cast<int32_t>(from_.rangesIn(in)[2].begin),
                  .contour = contour_};
    to_.measure(outputBox, slices.size, slices.stride);
    for (size_t axis = 0; axis < 3; ++axis) {
      slices.origin[axis] =
          lattice_.position(to_.rangesIn(outputBox), axis, from_.rangesIn(in)[axis].begin);
      for (size_t i = 0; i < 3; ++i) slices.step[i][axis] = lattice_.step(i, axis);
    }
    return slices;
  }

  // Chooses the block that each work item computes, and returns the launch. Neighbouring work
  // extends along whichever output axis follows the input's rows, so that it shares cache lines.
  static gpu::LaunchGrid shareOut(Slices& slices, const gpu::Traits& traits) {
    const size_t alongRows = std::max({0, 1, 2}, [&](int a, int b) {
      return std::abs(slices.step[a][0]) < std::abs(slices.step[b][0]);
    });
    constexpr std::array<std::array<int64_t, 3>, 3> kGroups{{{16, 8, 1}, {8, 16, 1}, {8, 1, 16}}};
    gpu::LaunchGrid grid;
    std::array<int32_t, 3> block{alongRows == 0 ? 32 : 16, 16, 16};
    if (!traits.cpuTraversal) {
      block = {1, 1, 16};
      grid.group = kGroups[alongRows];
    }
    for (size_t i = 0; i < 3; ++i) {
      slices.block[i] = block[i];
      grid.items[i] = ceilDiv(slices.size[i], block[i]);
    }
    return grid;
  }

  Box whole_;
  ReslicedAxes from_;
  ReslicedAxes to_;
  Lattice lattice_;
  Sampler sampler_;
  Contour contour_;
  int64_t background_;
  gpu::Buffer unevenSlices_;

  // What the whole result needs.
  Box all_;
  bool isSteep_;
};

// Returns the input's header with the grid's axes and space. Fills in `from.layers`, and `to`.
Header onGrid(const Header& input, ReslicedAxes& from, const Header& grid, ReslicedAxes& to) {
  Header output = input;
  output.recordOperation("reslice");
  output.space = grid.space;
  output.spaceDimension = grid.spaceDimension;
  output.origin = grid.origin;
  output.spaceUnits = grid.spaceUnits;
  takeFormKeys(grid, output);
  output.axes.clear();
  for (size_t axis = 0; axis < input.axes.size(); ++axis) {
    if (std::ranges::count(from.spatial, axis) == 0) {
      from.layers.push_back(axis);
      to.layers.push_back(output.axes.size());
      Axis& layer = output.axes.emplace_back(input.axes[axis]);
      if (layer.direction.empty() || layer.direction.size() == grid.spaceDimension) continue;
      layer.spacing = layer.worldStep();
      layer.direction.clear();
      continue;
    }
    const size_t wanted = axis == from.spatial.back() ? 3 : to.spatial.size() + 1;
    while (to.spatial.size() < std::min(wanted, grid.axes.size())) {
      Axis& added = output.axes.emplace_back(grid.axes[to.spatial.size()]);
      added.kind = input.axes[axis].kind;
      added.forgetFixedKind();
      to.spatial.push_back(output.axes.size() - 1);
    }
  }
  if (output.axes.size() > kMaxAxes) throw Error("the result would have over {} axes", kMaxAxes);
  return output;
}

Array resliceInOwnType(Graph& graph, Array input, const ResliceParams& params, Sampler sampler) {
  const Header& header = input->header();
  ReslicedAxes from{Axes(header, params.hints).space};
  ReslicedAxes to;
  const Geometry own = gridOf(header, from.spatial);
  const Geometry& grid = params.grid;
  Header output = onGrid(header, from, grid.header, to);
  output.checkSampleCount();
  if (own.isOriented()) {
    turnMeasurementFrame(header, (params.transform * grid.fromSpace).inverse() * own.fromSpace,
                         output);
  }

  const AffineMap toInput = own.toLps.inverse() * params.transform * grid.toLps;
  // Nearest-neighbour sampling is then exact, and quicker.
  if (Lattice(toInput, grid.sizes(), false, params.slicePositions).isWhole())
    sampler = Sampler::Nearest;
  const bool blendsDoubles = blends(sampler) && !isScanType(header.type);
  const Lattice lattice(toInput, grid.sizes(), blendsDoubles, params.slicePositions);
  bool misses = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const Range round = lattice.samplesAround(to.rangesIn(Box::whole(output)), axis);
    misses |= round.within(from.rangesIn(Box::whole(header))[axis]).empty();
  }
  if (misses && !params.mayMiss)
    graph.note(
        fmt::format("the grid misses the input, so every sample is {:g}", params.background));

  const Contour contour = sampler == Sampler::Contour ? contourOn(toInput.inverse()) : Contour{};
  const auto node = std::make_shared<Reslicer>(header, from, std::move(output), to, lattice,
                                               sampler, contour, params.background);
  const bool staysMask =
      valueKindOf(header) == ValueKind::Mask && (!blends(sampler) || !isFloating(header.type));
  if (staysMask && std::isfinite(params.background) && params.background != 0 &&
      params.background != 1) {
    node->derivation.makes = ValueKind::Labels;
  }
  const Array result = graph.add(node, input);
  constexpr std::array kReaches{0.501, 1.0, 2.0, 2.5};
  Header narrowed = result->header();
  narrowSegments(header, toInput.inverse(),
                 params.background == 0 ? kReaches[static_cast<size_t>(sampler)] : INFINITY,
                 narrowed);
  return narrowed.keyValues == result->header().keyValues ? result
                                                          : withHeader(graph, result, narrowed);
}

}  // namespace

Array reslice(Graph& graph, Array input, const ResliceParams& params) {
  const SampleType from = input->header().type;
  const SampleType to = params.type.value_or(from);
  const Sampler sampler =
      params.sampler.value_or(isLabelMap(input->header()) ? Sampler::Nearest : Sampler::Tent);
  SampleType between = to;
  if (from != to && blends(sampler)) {
    // Called only to throw if the output type cannot hold the background.
    backgroundBits(params.background, to);
    between = fitsFloat(from) && fitsFloat(to) ? SampleType::Float : SampleType::Double;
  }
  return roundedTo(graph,
                   resliceInOwnType(graph, roundedTo(graph, input, between), params, sampler), to);
}

}  // namespace gput::ops
