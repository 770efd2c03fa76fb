#include "ops/convolve/convolution.h"

#include "ops/convolve/group_layout.h"
#include "ops/convolve/marching_convolution.h"

namespace gput::ops {
namespace {

using gpu::Argument;
using gpu::Buffer;
using gpu::Device;
using gpu::Program;

// Interleaved rows go in patches up to this many channels, and taps are compiled in up to this
// many.
constexpr int64_t kMostChannels = 16;
constexpr int64_t kMostPatchTaps = 512;

// Smaller tables of weights are not counted as memory.
constexpr int64_t kNegligibleTable = kMiB;

// Taps as the kernels take them.
class DeviceTaps {
 public:
  DeviceTaps(Device& device, const Taps& taps, SampleType work, double pad)
      : line_{taps.size, taps.made, static_cast<int32_t>(taps.count), taps.isUniform},
        first_(device.table(taps.first)),
        weights_(work == SampleType::Double
                     ? device.table(taps.weights)
                     : device.table(std::vector<float>(taps.weights.begin(), taps.weights.end()))),
        pad_(gpu::scalar(work, pad)) {}

  void appendTo(std::vector<Argument>& arguments) const {
    arguments.insert(arguments.end(), {line_, first_, weights_, pad_});
  }

 private:
  TapLine line_;
  Buffer first_;
  Buffer weights_;
  Argument pad_;
};

// The same taps for a row in which each position has several channels.
Taps interleaved(const Taps& taps, int64_t channels) {
  Taps row{taps.size * channels, taps.made * channels, taps.count, taps.isUniform, {}, {}};
  const int64_t copies = taps.isUniform ? 1 : channels;
  for (const int64_t first : taps.first) {
    for (int64_t copy = 0; copy < copies; ++copy) row.first.push_back(first * channels + copy);
  }
  for (const double weight : taps.weights) row.weights.insert(row.weights.end(), copies, weight);
  return row;
}

// Whether each output starts two positions after the one before.
bool halves(const Taps& taps) {
  const auto isOtherStep = [](int64_t first, int64_t next) { return next != first + 2; };
  return !taps.isUniform && std::ranges::adjacent_find(taps.first, isOtherStep) == taps.first.end();
}

// The axes are z, which is the slab axis, and where there are planes to take in patches, y and x.
class Convolution : public Node {
 public:
  Convolution(const Header& input, Header result, Convolving request)
      : type_(input.type),
        axes_(std::move(request.axes)),
        boundary_(request.edges.boundary),
        work_(request.work) {
    output = std::move(result);
    derivation.values = std::ranges::any_of(axes_, &AxisFilter::blends)
                            ? Derivation::Values::Blended
                            : Derivation::Values::Kept;
    derivation.withoutBlending = request.withoutBlending;
    std::vector<size_t> filtered;
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      const AxisFilter& filter = axes_[axis];
      derivation.axes.push_back({axis, filter.sampling().position(0), 1 / filter.sampling().ratio(),
                                 request.edges.effectOf(filter.radius()),
                                 filter.blends() || filter.radius() >= 1});
      if (!filter.isIdentity()) filtered.push_back(axis);
    }
    z_ = demand.slabAxis = chooseSlabAxis(input, filtered);
    x_ = z_ >= 2 && axes_[0].isIdentity() && input.axes[0].size <= kMostChannels ? 1 : 0;
    if (x_ == 1) demand.wholeAxes = {0};
    channels_ = static_cast<int32_t>(input.stride(x_));

    // Each pass meets the padding as the earlier passes would have left it.
    pads_.assign(z_ + 1, boundary_ == Boundary::Pad ? request.edges.pad : 0);
    for (size_t axis = z_; axis > 0; --axis) pads_[axis - 1] = pads_[axis] * axes_[axis].gain();
  }

  [[nodiscard]] std::vector<Box> needs(const Box& made) const override {
    Box box = made;
    for (size_t axis = 0; axis <= z_; ++axis) {
      const Sampling& sampling = axes_[axis].sampling();
      // Whole rows are read faster than rows without their ends.
      box[axis] = made[axis].size() == sampling.made
                      ? Range{0, sampling.size}
                      : neededFor(axes_[axis].reach(made[axis]), sampling.size, boundary_);
    }
    return {box};
  }

  // For the way axis by axis, which takes the most.
  [[nodiscard]] std::vector<int64_t> scratch(const Box& made, const Part& part,
                                             const gpu::Traits&) const override {
    Box between = part.needs[0].box;
    int64_t largest = 0;
    int64_t weights = 0;
    for (size_t axis = z_ + 1; axis-- > 0;) {
      between[axis] = made[axis];
      if (axis > 0) largest = std::max(largest, between.count() * sizeOf(work_));
      if (axes_[axis].isUniform(boundary_)) continue;
      weights += made[axis].size() * (axes_[axis].tapCount() + 1) * (axis == x_ ? channels_ : 1);
    }
    // Both the host and the device have the weights.
    const int64_t table =
        std::max<int64_t>(0, weights * int64_t{sizeof(double)} - kNegligibleTable);
    return {largest, largest, table, table};
  }

  // Each pass works on the halo of those that follow it. The first brings its own into the cache.
  [[nodiscard]] double effort(const Box& made) const override {
    Box between = needs(made)[0];
    const double planesRead = static_cast<double>(between[z_].size()) *
                              axes_[z_].sampling().ratio() / static_cast<double>(made[z_].size());
    double taps = 0;
    for (size_t axis = z_ + 1; axis-- > 0;) {
      between[axis] = made[axis];
      taps += static_cast<double>(between.count()) * static_cast<double>(axes_[axis].tapCount());
    }
    return planesRead + taps / 8 / static_cast<double>(made.count());
  }

  void run(Device& device, const Work& work) override {
    const Tile& in = work.inputs[0];
    if (!std::exchange(triedMarching_, true)) marching_ = chooseMarching(device);
    if (marching_) return marching_->run(device, in, work.made, marchShape(in.box, work.made.box));
    const std::vector<Range> plane(work.made.box.axes.begin(),
                                   work.made.box.axes.begin() + static_cast<std::ptrdiff_t>(z_));
    if (!plane_ || plane_->made != plane)
      plane_ = preparePlane(device, in.box, work.made.box, plane);
    const DeviceTaps z(device, tapsOf(z_, in.box, work.made.box), work_, pads_[z_]);
    if (plane_->layout) {
      runInPatches(device, in, work.made, z, *plane_, *plane_->layout);
    } else {
      runAxisByAxis(device, in, work.made, z, *plane_);
    }
  }

 private:
  struct AxisPass {
    size_t axis;
    DeviceTaps taps;
  };

  // What tiles that differ only along z and slower axes have in common.
  struct Plane {
    std::vector<Range> made;
    std::vector<AxisPass> passes;
    std::optional<GroupLayout> layout;
    Program program{};
    std::array<Buffer, 2> spans;
  };

  [[nodiscard]] bool hasPlanes() const { return z_ > x_ && z_ <= x_ + 2; }
  [[nodiscard]] bool hasY() const { return z_ == x_ + 2; }

  [[nodiscard]] Taps tapsOf(size_t axis, const Box& in, const Box& made) const {
    return axes_[axis].taps(made[axis], in[axis], boundary_);
  }

  [[nodiscard]] Program program(SampleType in, SampleType out) const {
    return Program{"convert", "boundary", "convolve/convolve"}
        .type("IN", in)
        .type("OUT", out)
        .type("WORK", work_)
        .gpuLanes(1);
  }

  // For the whole array, so that all tiles share a program.
  [[nodiscard]] std::optional<MarchingConvolution> chooseMarching(Device& device) const {
    const auto isUniform = [&](const AxisFilter& axis) { return axis.isUniform(boundary_); };
    if (!hasPlanes() || !std::ranges::all_of(axes_, isUniform)) return std::nullopt;
    const Box all = Box::whole(output);
    return MarchingConvolution::choose(
        device,
        {{tapsOf(z_, all, all), hasY() ? tapsOf(x_ + 1, all, all) : Taps{}, tapsOf(x_, all, all)},
         {pads_[z_], pads_[z_ - 1], pads_[x_]},
         channels_,
         boundary_,
         type_,
         work_,
         output.type});
  }

  [[nodiscard]] MarchShape marchShape(const Box& in, const Box& made) const {
    MarchShape shape{{1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
    for (size_t axis = x_; axis <= z_; ++axis) {
      const size_t place = axis == x_ ? 2 : z_ - axis;
      shape.size[place] = static_cast<int32_t>(in[axis].size());
      shape.made[place] = static_cast<int32_t>(made[axis].size());
      shape.first[place] =
          static_cast<int32_t>(axes_[axis].reach(made[axis]).begin - in[axis].begin);
    }
    return shape;
  }

  [[nodiscard]] Plane preparePlane(Device& device, const Box& in, const Box& made,
                                   std::vector<Range> ranges) const {
    Plane plane{std::move(ranges)};
    const auto addPass = [&](size_t axis, const Taps& taps) {
      plane.passes.push_back({axis, DeviceTaps(device, taps, work_, pads_[axis])});
    };
    const auto hasFewTaps = [](const AxisFilter& axis) {
      return axis.tapCount() <= kMostPatchTaps;
    };
    if (hasPlanes() && std::ranges::all_of(axes_, hasFewTaps)) {
      const bool takesRuns = device.traits().cpuTraversal;
      const Taps x = tapsOf(x_, in, made);
      const Taps y = hasY() ? tapsOf(x_ + 1, in, made) : Taps{};
      const int64_t room =
          std::min(device.info().localMemoryBytes, (takesRuns ? 512 : 32) * int64_t{1024}) - 1024;
      plane.layout = chooseGroupLayout(x, y, channels_, boundary_, room / sizeOf(work_),
                                       takesRuns ? Program::kCpuLanes : 1);
      if (plane.layout) {
        addPass(z_ - 1, y);
        addPass(x_, interleaved(x, channels_));
        plane.spans = {device.table(plane.layout->columns), device.table(plane.layout->rows)};
        plane.program = program(type_, output.type)
                            .define("TAPS_X", x.count)
                            .define("TAPS_Y", y.count)
                            .define("TAPS_Z", axes_[z_].tapCount())
                            .define("UNIFORM_X", x.isUniform)
                            .define("HALVES_X", takesRuns && channels_ == 1 && halves(x))
                            .define("PADS", boundary_ >= Boundary::Pad);
        return plane;
      }
    }
    for (size_t axis = z_; axis-- > 0;) {
      if (!axes_[axis].isIdentity()) addPass(axis, tapsOf(axis, in, made));
    }
    return plane;
  }

  void runInPatches(Device& device, const Tile& in, const Tile& made, const DeviceTaps& z,
                    const Plane& plane, const GroupLayout& layout) const {
    const int64_t rowBytes = layout.pitch * sizeOf(work_);
    std::vector<Argument> arguments{in.buffer,
                                    made.buffer,
                                    boundary_,
                                    channels_,
                                    plane.spans[0],
                                    plane.spans[1],
                                    layout.pitch,
                                    gpu::LocalMemory{layout.mostRowsRead * rowBytes},
                                    gpu::LocalMemory{layout.mostRowsMade * rowBytes}};
    z.appendTo(arguments);
    for (const AxisPass& pass : plane.passes) pass.taps.appendTo(arguments);
    const int64_t team =
        device.traits().cpuTraversal
            ? 1
            : std::min<int64_t>(256, device.largestGroup(plane.program, "convolvePatches"));
    const int64_t teamY = std::min(team, layout.mostRowsRead) < 8 ? 1 : 8;
    const int64_t teamX = team / teamY;
    device.launch(plane.program, "convolvePatches",
                  gpu::Grid{{made.count() / made.box.stride(z_) * teamX,
                             std::ssize(layout.columns) * teamY, std::ssize(layout.rows)},
                            {teamX, teamY, 1}},
                  arguments);
  }

  void runAxisByAxis(Device& device, Tile from, const Tile& made, const DeviceTaps& z,
                     const Plane& plane) const {
    std::vector<AxisPass> passes = plane.passes;
    passes.insert(passes.begin(), {z_, z});
    for (const AxisPass& pass : passes) {
      const bool isFirst = &pass == &passes.front();
      const bool isLast = &pass == &passes.back();
      Tile to{made.buffer, from.box};
      to.box[pass.axis] = made.box[pass.axis];
      if (!isLast) to.buffer = device.allocate(to.count() * sizeOf(work_));
      std::vector<Argument> arguments{from.buffer, to.buffer, to.count(),
                                      static_cast<int32_t>(to.box.stride(pass.axis)), boundary_};
      pass.taps.appendTo(arguments);
      device.launch(program(isFirst ? type_ : work_, isLast ? output.type : work_), "convolveAxis",
                    gpu::Samples{to.count()}, arguments);
      from = to;
    }
  }

  SampleType type_;
  std::vector<AxisFilter> axes_;
  Boundary boundary_;
  SampleType work_;
  size_t z_;
  size_t x_;
  int32_t channels_;
  std::vector<double> pads_;

  bool triedMarching_ = false;
  std::optional<MarchingConvolution> marching_;
  std::optional<Plane> plane_;
};

// The slowest filtered axis, if it shrinks so much that wide planes had better wait until it has.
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

// Alone, an axis needs no halo on the others. Its sums stay in the work type, so no byte changes.
Array convolveOneAxis(Graph& graph, Array input, size_t axis, Convolving request) {
  std::vector<int64_t> sizes;
  for (AxisFilter& filter : request.axes) {
    if (sizes.size() != axis) filter = AxisFilter(filter.sampling().size);
    sizes.push_back(filter.sampling().made);
  }
  const auto node =
      std::make_shared<Convolution>(input->header(), makeHeader(request.work, sizes), request);
  node->derivation = {};
  return graph.add(node, input);
}

}  // namespace

Array convolve(Graph& graph, Array input, Header output, Convolving request) {
  const auto whole = std::make_shared<Convolution>(input->header(), output, request);
  const std::optional<size_t> z = axisToShrinkFirst(input->header(), request.axes);
  if (!z) return graph.add(whole, input);

  const Array thinner = convolveOneAxis(graph, input, *z, request);
  request.edges.pad *= request.axes[*z].gain();
  request.axes[*z] = AxisFilter(output.axes[*z].size);
  const auto rest =
      std::make_shared<Convolution>(thinner->header(), std::move(output), std::move(request));
  // It needs no sample of the second input, which its key/values come from.
  rest->derivation = whole->derivation;
  rest->derivation.input = 1;
  return graph.add(rest, std::array{thinner, input});
}

}  // namespace gput::ops
