#include "ops/render/ray_caster.h"

#include <fmt/core.h>

#include <map>

#include "core/environment.h"
#include "core/error.h"
#include "core/length.h"
#include "kernels/render/volume.h"
#include "ops/partials.h"
#include "ops/pointwise/copy.h"
#include "ops/programs.h"
#include "ops/render/aligned_rays.h"

namespace gput::ops {
namespace {

using gpu::Buffer;
using gpu::Device;

// Positions are floats, which must tell half samples apart.
constexpr int64_t kLongestAxis = int64_t{1} << 22;

constexpr uint32_t kInfinity = 0x7f800000;
constexpr uint32_t kMinusInfinity = 0xff800000;

bool skippingIsOff() { return environment("GPUT_MIP_SKIP") == "0"; }

Derivation::Values valuesUnder(Measure measure, Sampler sampler) {
  if (sums(measure)) return Derivation::Values::Other;
  return sampler == Sampler::Nearest ? Derivation::Values::Kept : Derivation::Values::Blended;
}

class RayCaster : public Node {
 public:
  RayCaster(const Header& input, const std::vector<size_t>& spatial, size_t seriesAxes,
            Sampler sampler, const RayRequest& request)
      : camera_(request.camera, VolumeSpace(input, spatial)),
        background_(request.background),
        pixels_(static_cast<int32_t>(request.camera.size[0] * request.camera.size[1])),
        measure_(request.measure),
        sampler_(sampler),
        tallyFields_(sums(request.measure) ? 3 : 1),
        // A cubic overshoots its samples, so their range bounds nothing.
        skips_(!sums(request.measure) && sampler != Sampler::Cubic && !skippingIsOff()),
        type_(input.type),
        itemSamples_(input.stride(input.axes.size() - seriesAxes)),
        whole_(Box::whole(input)),
        seriesAxes_(seriesAxes),
        zAxis_(spatial[2]),
        planeSamples_(input.stride(zAxis_)),
        halo_(sampler == Sampler::Cubic ? 2 : 1) {
    derivation = {.axes = std::vector(input.axes.size(), AxisChange{.combines = true}),
                  .values = valuesUnder(request.measure, sampler),
                  .withoutBlending = "give -k nearest"};
    describeOutput(input, spatial, seriesAxes, request.camera);
    for (size_t i = 0; i < 3; ++i) {
      volume_.size[i] = static_cast<int32_t>(input.axes[spatial[i]].size);
      volume_.stride[i] = static_cast<int32_t>(input.stride(spatial[i]));
    }
    const auto [width, height, depth] = volume_.size;
    isAligned_ = skips_ && sampler == Sampler::Tent && camera_.frames() == 1 &&
                 areAligned(camera_.rays(0)) && std::min({width, height, depth}) > 1 &&
                 planeSamples_ == int64_t{width} * height;
    // That saves looking for the least sample.
    if (isAligned_ && !isFloating(type_) && allMeet(camera_.rays(0), placed(0, {0, depth}))) {
      background_ = 0;
    }
  }

  // Each slab has a high fixed cost, so they are as large as can be.
  [[nodiscard]] Parts parts(const Box& made, PartSize size) const override {
    const Box volumes = volumesOf(made);
    const int64_t samples =
        volumes.count() <= size.most ? size.most : size.most - 2 * halo_ * planeSamples_;
    const Parts slabs = slabsOf(volumes, samples, zAxis_);
    return {slabs.count, [this, slabs](int64_t number) {
              Part part = slabs.at(number);
              Range& planes = part.needs[0].box[zAxis_];
              planes = Range{planes.begin - halo_, planes.end + halo_}.within({0, volume_.size[2]});
              return part;
            }};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& made, const Part& part,
                                             const gpu::Traits& traits) const override {
    const Box& slab = part.needs[0].box;
    std::vector<int64_t> buffers(tallyFields_, made.count() * int64_t{sizeof(float)});
    if (isAligned_) return buffers;
    buffers.push_back(slab.count() / 4);
    if (!traits.cpuTraversal) {
      const int64_t area = int64_t{volume_.size[0]} * volume_.size[1];
      const int64_t volumes = slab.count() / area / slab[zAxis_].size();
      buffers.push_back(roundUp(volume_.size[0], CELL) * roundUp(volume_.size[1], CELL) *
                        roundUp(slab[zAxis_].size(), CELL) * volumes * sizeOf(type_));
    }
    return buffers;
  }

  [[nodiscard]] double effort(const Box&) const override {
    const Rays rays = camera_.rays(0);
    return std::max(1.0F, rays.lastK - rays.firstK) * (isAligned_ ? 0.25 : (skips_ ? 1.0 : 4.0));
  }

  void run(Device& device, const Work& work) override {
    const Box volumes = volumesOf(work.made.box);
    if (std::exchange(volumes_, volumes) != volumes) {
      least_.clear();
      summaries_.clear();
    }
    if (std::exchange(summarized_, work.inputs[0].box) != work.inputs[0].box) summaries_.clear();
    for (size_t field = 0; field < tallyFields_ && work.isFirst; ++field) {
      const int64_t bytes = work.made.count() * int64_t{sizeof(float)};
      tallies_[field] = isAligned_ ? device.filled(bytes, kMinusInfinity) : device.allocate(bytes);
    }
    add(device, work.inputs[0], work.part.share, work.made.box);
    if (work.isLast) finish(device, work.made);
  }

 private:
  // Either is null where it is not needed.
  struct Summary {
    Buffer bounds, bricks;
  };

  // The volumes that these pictures show.
  [[nodiscard]] Box volumesOf(const Box& made) const {
    Box volumes = whole_;
    std::copy_n(made.axes.rbegin(), seriesAxes_, volumes.axes.rbegin());
    return volumes;
  }

  // Where a slab lies among the samples of those volumes.
  [[nodiscard]] Range samplesOf(const Box& slab) const {
    return Range{0, slab.count()} + volumes_.offsetOf(slab);
  }

  // `share` is the slab without its halo.
  void add(Device& device, const Tile& slab, const Box& share, const Box& made) {
    forEachPicture(made, [&](int64_t frame, int64_t start, int32_t talliesAt, int32_t) {
      const auto planesIn = [&](const Box& box) {
        const int64_t first = start / planeSamples_;
        const Range planes = samplesOf(box) / planeSamples_;
        return Range{planes.begin - first, planes.end - first}.within({0, volume_.size[2]});
      };
      const Range owned = planesIn(share);
      if (owned.empty()) return;
      const Volume volume = placed(start - samplesOf(slab.box).begin, planesIn(slab.box));
      if (!summaries_.contains(start)) {
        summaries_[start] = summarize(device, slab, volume, start);
      }
      const auto& [bounds, bricks] = summaries_[start];

      Rays rays = camera_.rays(frame);
      rays.measure = static_cast<int32_t>(measure_);
      rays.sampler = static_cast<int32_t>(sampler_);
      rays.skips = skips_;
      if (owned.begin > 0) rays.boxLow[2] = static_cast<float>(owned.begin);
      if (owned.end < volume.size[2])
        rays.boxHigh[2] = std::nextafter(static_cast<float>(owned.end), 0.0F);
      if (isAligned_)
        return castAlignedRays(device, slab.buffer, type_, volume, rays, tallies_[0], talliesAt);
      const int64_t side = int64_t{CPU_PACKET} * CPU_PACKETS_A_SIDE;
      const gpu::Grid grid =
          device.traits().cpuTraversal
              ? gpu::Grid{{ceilDiv(rays.width, side), ceilDiv(rays.height, side), 1}}
              : gpu::Grid{{rays.width, rays.height, 1}, {8, 8, 1}};
      device.launch(programFor(device), "mip", grid,
                    {device.traits().cpuTraversal ? slab.buffer : bricks, volume, bounds, rays,
                     tallies_[0], tallies_[1], tallies_[2], talliesAt, int32_t{owned.begin == 0}});
    });
  }

  void finish(Device& device, const Tile& made) {
    forEachPicture(made.box, [&](int64_t, int64_t start, int32_t talliesAt, int32_t outAt) {
      const Buffer least = background_ ? Buffer() : leastOfPicture(device, start, talliesAt);
      device.launch(programFor(device), "finishPicture", gpu::Samples{pixels_},
                    {tallies_[0], tallies_[2], talliesAt, pixels_, measure_, least,
                     static_cast<float>(background_.value_or(0)), made.buffer, outAt,
                     static_cast<int32_t>(channelStarts_.size())});
    });
    tallies_ = {};
  }

  [[nodiscard]] gpu::Program programFor(const Device& device) const {
    return isAligned_
               ? alignedRayProgram(device.traits())
               : rayProgram(type_, skips_ && sampler_ == Sampler::Tent && measure_ == Measure::Max,
                            device.traits());
  }

  // A sum of negative samples is below the least of them.
  Buffer leastOfPicture(Device& device, int64_t start, int32_t talliesAt) {
    if (measure_ != Measure::Sum) return least_[start];
    Buffer least = device.allocate(sizeof(float));
    device.copy(least_[start], least, {sizeof(float)});
    device.launch(programFor(device), "lowerToSums", sharedGrid(device, pixels_),
                  {tallies_[0], tallies_[2], talliesAt, pixels_, least});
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
    for (size_t axis = 0; axis < output.axes.size(); ++axis) demand.wholeAxes.push_back(axis);
    if (request.turntable) output.axes.push_back({.size = *request.turntable, .kind = "list"});
    for (size_t axis = firstSeries; axis < input.axes.size(); ++axis) carry(axis);
  }

  // Calls `visit` for each channel of each picture, with its frame and with where its volume, its
  // tallies and its pixels start.
  template <class Visitor>
  void forEachPicture(const Box& made, const Visitor& visit) const {
    const size_t frameAxis = demand.wholeAxes.size();
    const Range frames = frameAxis + seriesAxes_ < made.axes.size() ? made[frameAxis] : Range{0, 1};
    const int64_t pictureSamples = made.stride(frameAxis);
    for (int64_t picture = 0; picture < made.count() / pictureSamples; ++picture) {
      const int64_t at = picture * pictureSamples;
      for (int64_t channel = 0; channel < std::ssize(channelStarts_); ++channel) {
        visit(frames.begin + picture % frames.size(),
              picture / frames.size() * itemSamples_ + channelStarts_[channel],
              static_cast<int32_t>(at + channel * pixels_), static_cast<int32_t>(at + channel));
      }
    }
  }

  [[nodiscard]] Volume placed(int64_t start, Range planes) const {
    Volume volume = volume_;
    volume.start = static_cast<int32_t>(start + planes.begin * planeSamples_);
    volume.firstPlane = static_cast<int32_t>(planes.begin);
    volume.planes = static_cast<int32_t>(planes.size());
    for (size_t i = 0; i < 3; ++i) {
      volume.cells[i] = ((i < 2 ? volume.size[i] : volume.planes) + CELL - 1) / CELL;
    }
    return volume;
  }

  // Also finds the volume's least value.
  Summary summarize(Device& device, const Tile& slab, const Volume& volume, int64_t start) {
    if (background_ && (isAligned_ || (!skips_ && device.traits().cpuTraversal))) return {};
    if (!least_.contains(start)) least_[start] = device.filled(sizeof(float), kInfinity);
    if (isAligned_) {
      const int32_t count = volume.planes * volume.stride[2];
      device.launch(programFor(device), "lowerToSamples", sharedGrid(device, count, 8),
                    {slab.buffer, type_, volume.start, count, least_[start]});
      return {};
    }
    const auto [x, y, z] = volume.cells;
    const gpu::Grid grid =
        device.traits().cpuTraversal ? gpu::Grid{{1, y, z}} : gpu::Grid{{32, y, z}, {32, 4, 1}};
    const gpu::Program program =
        device.traits().cpuTraversal ? programFor(device) : cellProgram(type_);
    const int64_t cells = int64_t{x} * y * z;
    const Buffer best = device.allocate(cells * int64_t{sizeof(float)});
    Summary summary;
    if (!device.traits().cpuTraversal)
      summary.bricks = device.allocate(cells * CELL * CELL * CELL * sizeOf(type_));
    device.launch(program, "summarizeCells", grid,
                  {slab.buffer, volume, measure_, best, least_[start], summary.bricks});
    if (skips_) {
      summary.bounds = device.allocate(cells * int64_t{sizeof(float)});
      device.launch(program, "widenCells", grid, {best, volume, summary.bounds});
    }
    return summary;
  }

  Camera camera_;
  std::optional<double> background_;
  int32_t pixels_;
  Measure measure_;
  Sampler sampler_;
  size_t tallyFields_;
  bool skips_;
  SampleType type_;
  int64_t itemSamples_;
  Box whole_;
  size_t seriesAxes_;
  size_t zAxis_;
  int64_t planeSamples_;
  int64_t halo_;
  std::vector<int64_t> channelStarts_{0};
  Volume volume_{};
  bool isAligned_;

  // Each is found by where its volume starts in `volumes_`.
  Box volumes_;
  std::map<int64_t, Buffer> least_;
  std::map<int64_t, Summary> summaries_;
  Box summarized_;
  std::array<Buffer, 3> tallies_;
};

}  // namespace

Array castRays(Graph& graph, Array volume, const RayRequest& request) {
  const Header& input = volume->header();
  const std::vector<size_t> spatial = request.roles.spatialAxes(input);
  if (spatial.size() < 3) {
    throw Error(
        "mip needs a 3-D volume, but this {} array is {}-D{}", input.shapeText(), spatial.size(),
        input.axes.size() < 3 ? "" : " with channels; if it has none, give --channel-axis none");
  }
  for (const size_t axis : spatial) {
    if (input.axes[axis].size > kLongestAxis) throw Error("mip takes up to 2^22 samples an axis");
  }
  size_t firstSeries = input.axes.size();
  while (firstSeries - 1 > spatial[2] && (input.axes[firstSeries - 1].kind == "time" ||
                                          !request.roles.isChannel(input, firstSeries - 1))) {
    --firstSeries;
  }
  const Sampler sampler =
      request.sampler.value_or(isLabelMap(input) ? Sampler::Nearest : Sampler::Tent);
  Header taken = input;
  if (!isScanType(input.type)) {
    // Rays blend floats in any case.
    taken.type = SampleType::Float;
    volume = cast(graph, volume, taken.type, false);
  }
  return graph.add(std::make_shared<RayCaster>(taken, spatial, input.axes.size() - firstSeries,
                                               sampler, request),
                   volume);
}

}  // namespace gput::ops
