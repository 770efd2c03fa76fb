#include "ops/reslice/reslicer.h"

#include <algorithm>

#include "kernels/render/volume.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

int64_t backgroundBits(double value, SampleType type) {
  const std::string sample = gpu::scalar(type, nearestSample(value, type, "background")).value;
  int64_t bits = 0;
  std::memcpy(&bits, sample.data(), sample.size());
  return bits;
}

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

// Chooses the block that each work item computes, and returns the launch. Neighbouring work
// extends along whichever output axis follows the input's rows, so that it shares cache lines.
gpu::LaunchGrid shareOut(Slices& slices, const gpu::Traits& traits) {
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

Lattice latticeOf(const PointMap& toInput, const Ranges3& grid, bool isFine,
                  std::span<const double> slicePositions) {
  Vector3 sizes;
  for (size_t i = 0; i < 3; ++i) sizes[i] = static_cast<double>(grid[i].size());
  // A field is of floats, and its displacements need the bits that a finer lattice would take.
  Lattice lattice(toInput.linear, sizes, isFine && !toInput.field, slicePositions);
  if (toInput.field) {
    const auto [low, high] = toInput.displacements.bounds();
    lattice.allowDisplacements(low, high);
  }
  return lattice;
}

}  // namespace

Reslicer::Reslicer(const Header& input, ReslicedAxes from, Header result, ReslicedAxes to,
                   const PointMap& toInput, const Sampling& sampling)
    : whole_(Box::whole(input)),
      from_(std::move(from)),
      to_(std::move(to)),
      displacements_(toInput.field ? std::optional(toInput.displacements) : std::nullopt),
      sampler_(sampling.sampler),
      lattice_(
          latticeOf(toInput, to_.rangesIn(Box::whole(result)), false, sampling.slicePositions)),
      contour_(sampler_ == Sampler::Contour && !lattice_.isWhole()
                   ? contourOn(toInput.linear.inverse())
                   : Contour{}),
      background_(backgroundBits(sampling.background, input.type)) {
  // Nearest-neighbour sampling is then exact, and quicker.
  if (lattice_.isWhole()) sampler_ = Sampler::Nearest;
  if (blends(sampler_) && !isScanType(input.type)) {
    lattice_ = latticeOf(toInput, to_.rangesIn(Box::whole(result)), true, sampling.slicePositions);
  }
  output = std::move(result);
  derivation = {
      .axes = std::vector(input.axes.size(), AxisChange{.reach = INFINITY, .combines = true}),
      .values = blends(sampler_) ? Derivation::Values::Blended : Derivation::Values::Kept};
  for (size_t i = 0; i < from_.layers.size(); ++i)
    derivation.axes[from_.layers[i]] = {to_.layers[i]};
  for (size_t i = 0; i < std::min(from_.spatial.size(), to_.spatial.size()); ++i) {
    derivation.axes[from_.spatial[i]].becomes = to_.spatial[i];
  }
  Box plane = Box::whole(output);
  all_ = inputAround(plane);
  Range& slowest = plane[to_.spatial.back()];
  slowest = Range{0, 1} + slowest.size() / 2;
  constexpr int64_t kFewPlanes = 8;
  isSteep_ = inputAround(plane)[from_.spatial.back()].size() > kFewPlanes;
  tilePreferences.takesMore = 4 * all_.count() >= all_.slabIn(whole_).count();
}

bool Reslicer::missesInput() const {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](size_t axis) {
    const Range round = lattice_.samplesAround(to_.rangesIn(Box::whole(output)), axis);
    return round.within(from_.rangesIn(whole_)[axis]).empty();
  });
}

Box Reslicer::inputAround(const Box& outputBox) const {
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
  for (size_t i = 0; i < from_.layers.size(); ++i) box[from_.layers[i]] = outputBox[to_.layers[i]];
  return box;
}

// Where each slab cuts through many planes, all share one copy of the volume if that fits.
Parts Reslicer::parts(const Box& outputBox, PartSize size) const {
  Box volumes = all_;
  for (size_t i = 0; i < from_.layers.size(); ++i) {
    if (from_.layers[i] > from_.spatial.back()) volumes[from_.layers[i]] = outputBox[to_.layers[i]];
  }
  Part part{{{0, isSteep_ && volumes.count() <= size.most ? volumes : inputAround(outputBox)}}};
  if (displacements_) displacements_->addNeeds(1, to_.rangesIn(outputBox), part);
  return {1, [part](int64_t) { return part; }};
}

double Reslicer::effort(const Box& /*outputBox*/) const {
  return (sampler_ >= Sampler::Cubic ? 25 : 5) + (displacements_ ? 3 : 0);
}

// A launch takes the longest of the layers' axes, and one position of each other.
void Reslicer::run(gpu::Device& device, const Work& work) {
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
    std::vector<gpu::Argument> arguments{work.inputs[0].buffer, source, slices, unevenSlices_,
                                         work.output.buffer};
    if (displacements_) {
      displacements_->addArguments(work.inputs.subspan(1), to_.rangesIn(outputBox), arguments);
    } else {
      arguments.insert(arguments.end(), {gpu::Buffer(), gpu::Buffer(), gpu::Buffer(), FieldTile{}});
    }
    device.launch(resliceProgram(output.type, blends(sampler_)),
                  kKernels[static_cast<size_t>(sampler_)], grid, arguments);
  }
}

Slices Reslicer::slicesOf(const Box& in, const Box& outputBox) const {
  Slices slices{.background = background_,
                .fractionBits = lattice_.fractionBits(),
                .type = static_cast<int32_t>(output.type),
                .unevenCount = static_cast<int32_t>(lattice_.unevenSlices().size()),
                .firstSlice = static_cast<int32_t>(from_.rangesIn(in)[2].begin),
                .isDisplaced = displacements_ ? 1 : 0,
                .contour = contour_};
  to_.measure(outputBox, slices.size, slices.stride);
  for (size_t axis = 0; axis < 3; ++axis) {
    slices.origin[axis] =
        lattice_.position(to_.rangesIn(outputBox), axis, from_.rangesIn(in)[axis].begin);
    for (size_t i = 0; i < 3; ++i) slices.step[i][axis] = lattice_.step(i, axis);
  }
  return slices;
}

Array addReslicer(Graph& graph, const std::shared_ptr<Reslicer>& node, Array input,
                  const PointMap& toInput) {
  return toInput.field ? graph.add(node, std::array{input, toInput.field}) : graph.add(node, input);
}

}  // namespace gput::ops
