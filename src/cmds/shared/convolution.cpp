#include "cmds/shared/convolution.h"

#include "cmds/shared/marching.h"
#include "cmds/shared/tiling.h"

namespace gput::cmds {
namespace {

using gpu::Argument;
using gpu::Buffer;
using gpu::Device;
using gpu::Program;

// Interleaved rows are tiled up to this many channels, and taps are compiled in up to this many.
constexpr int64_t kMostChannels = 16;
constexpr int64_t kMostTiledTaps = 512;

// Taps as kernels/convolve.cl takes them.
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
  struct Line {
    int64_t size, made;
    int32_t taps, isUniform;
  };

  Line line_;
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

// What a flat input is multiplied by.
double gainOf(const Taps& taps) {
  double gain = 0;
  for (int64_t tap = 0; tap < taps.count; ++tap) gain += taps.weight(0, tap);
  return gain;
}

AxisChange changeBy(const Taps& taps, size_t axis, const Edges& edges) {
  double reach = 0;
  for (int64_t j = 0; j < std::ssize(taps.first); ++j) {
    const double position = taps.start + static_cast<double>(j) * taps.step;
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      if (taps.weight(j, tap) == 0) continue;
      reach = std::max(reach, std::abs(static_cast<double>(taps.reach(j).begin + tap) - position));
    }
  }
  return {axis, taps.start, taps.step, edges.effectOf(reach), taps.blends() || reach >= 1};
}

class Convolution : public Map {
 public:
  Convolution(Header input, Header result, std::vector<Taps> axes, const Edges& edges,
              SampleType work)
      : input_(std::move(input)), axes_(std::move(axes)), edges_(edges), work_(work) {
    output = std::move(result);
    derivation.values = std::ranges::any_of(axes_, &Taps::blends) ? Derivation::Values::Blended
                                                                  : Derivation::Values::Kept;
    std::vector<size_t> filtered;
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      derivation.axes.push_back(changeBy(axes_[axis], axis, edges));
      if (edges.boundary == Boundary::Weight) axes_[axis] = withoutOutside(axes_[axis]);
      if (!axes_[axis].isIdentity()) filtered.push_back(axis);
    }
    z_ = chooseSlabAxis(input_, filtered);
    grain = output.stride(z_);
    slabAxis_ = {axes_[z_].size,    axes_[z_].made,
                 input_.stride(z_), input_.sampleCount() / input_.stride(z_),
                 edges.boundary,    [this](int64_t j) { return axes_[z_].reach(j); }};
    goesBack = slabAxis_.wrapsRound() && slabAxis_.totalPlanes == slabAxis_.size;
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    return slabAxis_.needs(made / grain);
  }

  [[nodiscard]] int64_t scratchBytes(Range made, int64_t) const override {
    int64_t plane = slabAxis_.planeSamples;
    int64_t largest = plane;
    for (size_t axis = z_; axis-- > 0;) {
      plane = plane / axes_[axis].size * axes_[axis].made;
      largest = std::max(largest, plane);
    }
    return 2 * largest * (made.size() / grain) * sizeOf(work_);
  }

  [[nodiscard]] double effort() const override {
    int64_t taps = 0;
    for (const Taps& axis : axes_) taps += axis.count;
    return 1 + static_cast<double>(taps) / 8;
  }

  void apply(Device& device, Slabs inputs, const Slab& made) override {
    if (!marching_ && passes_.empty()) prepare(device);
    if (marching_) {
      marching_->apply(device, inputs[0], slabAxis_.planesOf(inputs[0]), made, made.range / grain);
    } else if (tiling_) {
      applyInTiles(device, inputs[0], made);
    } else {
      applyAxisByAxis(device, inputs[0], made);
    }
  }

 private:
  struct Pass {
    size_t axis;
    DeviceTaps taps;
  };

  [[nodiscard]] Program program(SampleType in, SampleType out) const {
    return Program{"convert", "boundary", "convolve"}
        .type("IN", in)
        .type("OUT", out)
        .type("WORK", work_)
        .gpuLanes(1);
  }

  void prepare(Device& device) {
    const size_t x = z_ >= 2 && axes_[0].isIdentity() && axes_[0].size <= kMostChannels ? 1 : 0;
    const Taps y = z_ == x + 2 ? axes_[x + 1] : Taps{};
    channels_ = static_cast<int32_t>(input_.stride(x));
    const bool hasPlanes = z_ > x && z_ <= x + 2;

    // Each pass meets the padding as the earlier passes would have left it.
    double pad = edges_.boundary == Boundary::Pad ? edges_.pad : 0;
    if (hasPlanes) {
      const double yPad = pad * gainOf(axes_[z_]);
      marching_ = Marching::choose(device, {{axes_[z_], y, axes_[x]},
                                            {pad, yPad, yPad * gainOf(y)},
                                            channels_,
                                            edges_.boundary,
                                            input_.type,
                                            work_,
                                            output.type});
      if (marching_) return;
    }
    const auto addPass = [&](size_t axis, const Taps& taps) {
      passes_.push_back({axis, DeviceTaps(device, taps, work_, pad)});
      pad *= gainOf(taps);
    };
    addPass(z_, axes_[z_]);

    if (hasPlanes && std::max({axes_[x].count, y.count, axes_[z_].count}) <= kMostTiledTaps) {
      const int64_t room =
          std::min(device.info().localMemoryBytes, (device.cpu() ? 512 : 32) * int64_t{1024}) -
          1024;
      tiling_ = chooseTiling(axes_[x], y, channels_, edges_.boundary, room / sizeOf(work_),
                             device.cpu() ? Program::kCpuLanes : 1);
    }
    if (!tiling_) {
      for (size_t axis = z_; axis-- > 0;) {
        if (!axes_[axis].isIdentity()) addPass(axis, axes_[axis]);
      }
      return;
    }
    addPass(x + 1, y);
    addPass(x, interleaved(axes_[x], channels_));
    spans_ = {device.table(tiling_->columns), device.table(tiling_->rows)};
    tiled_ = program(input_.type, output.type)
                 .define("TAPS_X", axes_[x].count)
                 .define("TAPS_Y", y.count)
                 .define("TAPS_Z", axes_[z_].count)
                 .define("UNIFORM_X", axes_[x].isUniform)
                 .define("HALVES_X", device.cpu() && channels_ == 1 && halves(axes_[x]))
                 .define("PADS", edges_.boundary >= Boundary::Pad);
  }

  void applyInTiles(Device& device, const Slab& in, const Slab& made) const {
    const Tiling& tiling = *tiling_;
    const Range planes = made.range / grain;
    const Planes slab = slabAxis_.planesOf(in);
    const int64_t rowBytes = tiling.pitch * sizeOf(work_);
    std::vector<Argument> arguments{in.buffer,
                                    made.buffer,
                                    planes.begin,
                                    slab,
                                    edges_.boundary,
                                    channels_,
                                    spans_[0],
                                    spans_[1],
                                    tiling.pitch,
                                    gpu::LocalMemory{tiling.mostRowsRead * rowBytes},
                                    gpu::LocalMemory{tiling.mostRowsMade * rowBytes}};
    for (const Pass& pass : passes_) pass.taps.appendTo(arguments);
    const int64_t team =
        device.cpu() ? 1 : std::min<int64_t>(256, device.largestGroup(tiled_, "convolveTiles"));
    const int64_t teamY = std::min(team, tiling.mostRowsRead) < 8 ? 1 : 8;
    const int64_t teamX = team / teamY;
    device.launch(tiled_, "convolveTiles",
                  gpu::Grid{{planes.size() * teamX, std::ssize(tiling.columns) * teamY,
                             std::ssize(tiling.rows)},
                            {teamX, teamY, 1}},
                  arguments);
  }

  void applyAxisByAxis(Device& device, const Slab& in, const Slab& made) const {
    Buffer from = in.buffer;
    int64_t samples = made.range.size() / grain * slabAxis_.planeSamples;
    for (const Pass& pass : passes_) {
      const bool isFirst = &pass == &passes_.front();
      const bool isLast = &pass == &passes_.back();
      const int64_t inner = input_.stride(pass.axis);
      const Planes slab =
          isFirst ? slabAxis_.planesOf(in) : Planes{0, samples / inner, samples / inner};
      if (!isFirst) samples = samples / axes_[pass.axis].size * axes_[pass.axis].made;
      const Buffer to = isLast ? made.buffer : device.allocate(samples * sizeOf(work_));
      std::vector<Argument> arguments{from,
                                      to,
                                      static_cast<int32_t>(samples),
                                      static_cast<int32_t>(inner),
                                      isFirst ? made.range.begin / grain : 0,
                                      slab,
                                      edges_.boundary};
      pass.taps.appendTo(arguments);
      device.launch(program(isFirst ? input_.type : work_, isLast ? output.type : work_),
                    "convolveAxis", gpu::Samples{samples}, arguments);
      from = to;
    }
  }

  Header input_;
  std::vector<Taps> axes_;
  Edges edges_;
  SampleType work_;
  size_t z_;
  SlabAxis slabAxis_;

  std::optional<Marching> marching_;
  std::vector<Pass> passes_;
  std::optional<Tiling> tiling_;
  Program tiled_{};
  int32_t channels_ = 1;
  std::array<Buffer, 2> spans_;
};

}  // namespace

std::unique_ptr<Stage> makeConvolution(const Header& input, Header output, std::vector<Taps> axes,
                                       const Edges& edges, SampleType work) {
  return std::make_unique<Convolution>(input, std::move(output), std::move(axes), edges, work);
}

}  // namespace gput::cmds
