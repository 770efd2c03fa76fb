#include "cmds/shared/ray_caster.h"

#include <fmt/core.h>

#include <map>

#include "cmds/shared/length.h"
#include "cmds/shared/partials.h"
#include "core/environment.h"

namespace gput::cmds {
namespace {

using gpu::Buffer;
using gpu::Device;

// As kernels/mip_volume.cl declares them.
constexpr int32_t kCell = 4;
struct Volume {
  std::array<int32_t, 3> size, stride;
  int32_t start, firstPlane, planes;
  std::array<int32_t, 3> cells;
};

constexpr int64_t kCpuPacket = 4;
constexpr int64_t kCpuPacketsASide = 8;

bool skippingIsOff() { return environment("GPUT_MIP_SKIP") == "0"; }

Derivation::Values valuesUnder(const RayRequest& request) {
  if (sums(request.measure)) return Derivation::Values::Other;
  return request.sampler == Sampler::Nearest ? Derivation::Values::Kept
                                             : Derivation::Values::Blended;
}

class RayCaster : public Fold {
 public:
  RayCaster(const Header& input, const std::vector<size_t>& spatial, size_t seriesAxes,
            const RayRequest& request)
      : camera_(request.camera, VolumeSpace(input, spatial)),
        background_(request.background),
        pixels_(static_cast<int32_t>(request.camera.size[0] * request.camera.size[1])),
        addsUp_(request.measure == Measure::Sum),
        tallyFields_(sums(request.measure) ? 3 : 1),
        // A cubic overshoots its samples, so their range bounds nothing.
        skips_(!sums(request.measure) && request.sampler != Sampler::Cubic && !skippingIsOff()),
        sampleBytes_(sizeOf(input.type)),
        itemSamples_(input.stride(input.axes.size() - seriesAxes)) {
    derivation = {.axes = std::vector(input.axes.size(), AxisChange{.combines = true}),
                  .values = valuesUnder(request),
                  .withoutBlending = "give -k nearest"};
    describeOutput(input, spatial, seriesAxes, request.camera);
    for (size_t i = 0; i < 3; ++i) {
      volume_.size[i] = static_cast<int32_t>(input.axes[spatial[i]].size);
      volume_.stride[i] = static_cast<int32_t>(input.stride(spatial[i]));
    }
    grain = pixels_ * std::ssize(channelStarts_);
    pieceGrain = input.stride(spatial[2]);
    halo = (request.sampler == Sampler::Cubic ? 2 : 1) * pieceGrain;
    prefersOnePiece = true;
    goesBack = camera_.frames() > 1;
    const auto specialised = [&](gpu::Program program, int gpuLanes) {
      return program.type("IN", input.type)
          .define("MEASURE", static_cast<int>(request.measure))
          .define("SAMPLER", static_cast<int>(request.sampler))
          .define("SKIPS", skips_)
          .define("X_IS_FASTEST", volume_.stride[0] == 1 && volume_.size[0] > 1)
          .define("PACKETS_A_SIDE", fmt::format("(CPU ? {} : 1)", kCpuPacketsASide))
          .gpuLanes(gpuLanes);
    };
    cpuProgram_ = specialised({"mip_volume", "mip_cells", "mip_sample", "mip"}, 1);
    gpuCellProgram_ = specialised({"mip_volume", "mip_cells"}, kCell);
    gpuRayProgram_ = specialised({"mip_volume", "mip_sample", "mip"}, 1);
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    const Range pictures = made / grain;
    return Range{pictures.begin / camera_.frames(), ceilDiv(pictures.end, camera_.frames())} *
           itemSamples_;
  }

  [[nodiscard]] int64_t scratchBytes(Range made, int64_t taken) const override {
    return made.size() * tallyFields_ * int64_t{sizeof(float)} + taken / 4;
  }

  [[nodiscard]] int64_t gpuCopyBytes(int64_t taken) const override {
    const int64_t planes = taken / pieceGrain;
    const int64_t volumes = ceilDiv(planes - 1, volume_.size[2]) + 1;
    return roundUp(volume_.size[0], kCell) * roundUp(volume_.size[1], kCell) *
           (planes + (kCell - 1) * volumes) * std::ssize(channelStarts_) * sampleBytes_;
  }

  [[nodiscard]] double effort() const override {
    const Rays rays = camera_.rays(0);
    return std::max(1.0F, rays.lastK - rays.firstK) * (skips_ ? 1.0 : 4.0);
  }

  void start(Device& device, const Slab& made) override {
    tallies_ = device.allocate(made.range.size() * tallyFields_ * int64_t{sizeof(float)});
  }

  void add(Device& device, Slabs inputs, Range piece, const Slab& made) override {
    if (std::exchange(summarized_, inputs[0].range) != inputs[0].range) summaries_.clear();
    forEachPicture(made, [&](int64_t frame, int64_t start, int32_t talliesAt, int32_t) {
      const auto planesIn = [&](Range samples) {
        const int64_t first = start / pieceGrain;
        const Range planes = samples / pieceGrain;
        return Range{planes.begin - first, planes.end - first}.within({0, volume_.size[2]});
      };
      const Range owned = planesIn(piece);
      if (owned.empty()) return;
      const Volume volume = placed(start - inputs[0].range.begin, planesIn(inputs[0].range));
      if (!summaries_.contains(start)) {
        summaries_[start] = summarize(device, inputs[0], volume, start);
      }
      const auto& [bounds, bricks] = summaries_[start];

      Rays rays = camera_.rays(frame);
      if (owned.begin > 0) rays.boxLow[2] = static_cast<float>(owned.begin);
      if (owned.end < volume.size[2])
        rays.boxHigh[2] = std::nextafter(static_cast<float>(owned.end), 0.0F);
      const int64_t side = kCpuPacket * kCpuPacketsASide;
      const gpu::Grid grid =
          device.cpu() ? gpu::Grid{{ceilDiv(rays.width, side), ceilDiv(rays.height, side), 1}}
                       : gpu::Grid{{rays.width, rays.height, 1}, {8, 8, 1}};
      device.launch(rayProgram(device), "mip", grid,
                    {device.cpu() ? inputs[0].buffer : bricks, volume, bounds, rays, tallies_,
                     talliesAt, int32_t{owned.begin == 0}});
    });
  }

  void finish(Device& device, const Slab& made) override {
    forEachPicture(made, [&](int64_t, int64_t start, int32_t talliesAt, int32_t outAt) {
      const Buffer least = background_ ? Buffer() : leastOfPicture(device, start, talliesAt);
      device.launch(
          rayProgram(device), "finishPicture", gpu::Samples{pixels_},
          {tallies_, talliesAt, pixels_, least, static_cast<float>(background_.value_or(0)),
           made.buffer, outAt, static_cast<int32_t>(channelStarts_.size())});
    });
    tallies_.reset();
  }

 private:
  // Either is null where it is not needed.
  struct Summary {
    Buffer bounds, bricks;
  };

  [[nodiscard]] const gpu::Program& rayProgram(const Device& device) const {
    return device.cpu() ? cpuProgram_ : gpuRayProgram_;
  }

  // A sum of negative samples is below the least of them.
  Buffer leastOfPicture(Device& device, int64_t start, int32_t talliesAt) {
    if (!addsUp_) return least_[start];
    Buffer least = device.allocate(sizeof(float));
    device.copy(least_[start], {0, sizeof(float)}, least, 0);
    device.launch(rayProgram(device), "lowerToSums", sharedGrid(device, {nullptr, {0, pixels_}}),
                  {tallies_, talliesAt, pixels_, least});
    return least;
  }

  void describeOutput(const Header& input, const std::vector<size_t>& spatial, size_t seriesAxes,
                      const CameraRequest& request) {
    output = {.type = SampleType::Float,
              .content = input.content,
              .sampleUnits = input.sampleUnits,
              .comments = input.comments,
              .keyValues = input.keyValues};
    output.recordOperation("mip");
    const auto carry = [&](size_t axis) {
      derivation.axes[axis] = {output.axes.size()};
      Axis& carried = output.axes.emplace_back(input.axes[axis]);
      carried.direction.clear();
      if (carried.kind.empty()) carried.kind = "list";
    };
    const size_t firstSeries = input.axes.size() - seriesAxes;
    for (size_t axis = 0; axis < firstSeries; ++axis) {
      if (std::ranges::count(spatial, axis) > 0) continue;
      carry(axis);
      const size_t known = channelStarts_.size();
      for (size_t i = known; i < known * input.axes[axis].size; ++i) {
        channelStarts_.push_back(channelStarts_[i - known] + input.stride(axis));
      }
    }
    for (size_t axis = 0; axis < 2; ++axis) {
      output.axes.push_back({.size = request.size[axis],
                             .spacing = camera_.pixelSize(axis),
                             .centering = Centering::Cell,
                             .kind = "domain",
                             .unit = unitOf(input, spatial[0])});
    }
    if (request.turntable) output.axes.push_back({.size = *request.turntable, .kind = "list"});
    for (size_t axis = firstSeries; axis < input.axes.size(); ++axis) carry(axis);
  }

  // Calls `visit` for each channel of each picture, with its frame and with where its volume, its
  // tallies and its pixels start.
  template <class Visitor>
  void forEachPicture(const Slab& made, const Visitor& visit) const {
    const Range pictures = made.range / grain;
    for (int64_t picture = pictures.begin; picture < pictures.end; ++picture) {
      const int64_t at = (picture - pictures.begin) * grain;
      for (int64_t channel = 0; channel < std::ssize(channelStarts_); ++channel) {
        visit(picture % camera_.frames(),
              picture / camera_.frames() * itemSamples_ + channelStarts_[channel],
              static_cast<int32_t>((at + channel * pixels_) * tallyFields_),
              static_cast<int32_t>(at + channel));
      }
    }
  }

  [[nodiscard]] Volume placed(int64_t start, Range planes) const {
    Volume volume = volume_;
    volume.start = static_cast<int32_t>(start + planes.begin * pieceGrain);
    volume.firstPlane = static_cast<int32_t>(planes.begin);
    volume.planes = static_cast<int32_t>(planes.size());
    volume.cells = {volume.size[0], volume.size[1], volume.planes};
    for (int32_t& cells : volume.cells) cells = (cells + kCell - 1) / kCell;
    return volume;
  }

  // Also finds the volume's least value.
  Summary summarize(Device& device, const Slab& slab, const Volume& volume, int64_t start) {
    if (!skips_ && background_ && device.cpu()) return {};
    constexpr uint32_t kInfinity = 0x7f800000;
    if (!least_.contains(start)) least_[start] = device.filled(sizeof(float), kInfinity);
    const auto [x, y, z] = volume.cells;
    const gpu::Grid grid = device.cpu() ? gpu::Grid{{1, y, z}} : gpu::Grid{{32, y, z}, {32, 4, 1}};
    const gpu::Program& program = device.cpu() ? cpuProgram_ : gpuCellProgram_;
    const int64_t cells = int64_t{x} * y * z;
    const Buffer best = device.allocate(cells * int64_t{sizeof(float)});
    Summary summary;
    if (!device.cpu())
      summary.bricks = device.allocate(cells * kCell * kCell * kCell * sampleBytes_);
    device.launch(program, "summarizeCells", grid,
                  {slab.buffer, volume, best, least_[start], summary.bricks});
    if (skips_) {
      summary.bounds = device.allocate(cells * int64_t{sizeof(float)});
      device.launch(program, "widenCells", grid, {best, volume, summary.bounds});
    }
    return summary;
  }

  Camera camera_;
  std::optional<double> background_;
  int32_t pixels_;
  bool addsUp_;
  int64_t tallyFields_;
  bool skips_;
  int64_t sampleBytes_;
  int64_t itemSamples_;
  std::vector<int64_t> channelStarts_{0};
  Volume volume_{};

  // A GPU summarises and casts with different numbers of lanes. A CPU saves a compilation.
  gpu::Program cpuProgram_{}, gpuCellProgram_{}, gpuRayProgram_{};

  // Each is found by where its volume starts in the input.
  std::map<int64_t, Buffer> least_;
  std::map<int64_t, Summary> summaries_;
  Range summarized_;
  Buffer tallies_;
};

}  // namespace

std::unique_ptr<Stage> makeRayCaster(const Header& input, const std::vector<size_t>& spatial,
                                     size_t seriesAxes, const RayRequest& request) {
  return std::make_unique<RayCaster>(input, spatial, seriesAxes, request);
}

}  // namespace gput::cmds
