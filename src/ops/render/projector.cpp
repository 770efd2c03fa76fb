#include "ops/render/projector.h"

#include "ops/partials.h"
#include "ops/programs.h"
#include "ops/render/aligned_rays.h"

namespace gput::ops {
namespace {

using gpu::Buffer;
using gpu::Device;

constexpr uint32_t kInfinity = 0x7f800000;
constexpr uint32_t kMinusInfinity = 0xff800000;

Derivation::Values valuesUnder(const ProjectorParams& request, Sampler sampler) {
  if (sums(request.measure) || request.findsDepth) return Derivation::Values::Other;
  return sampler == Sampler::Nearest ? Derivation::Values::Kept : Derivation::Values::Blended;
}

class Projector : public RayCaster {
 public:
  Projector(const RayVolume& volume, const ProjectorParams& request)
      : RayCaster(volume, request.rays.camera, !sums(request.measure)),
        background_(request.background),
        measure_(request.measure),
        findsDepth_(request.findsDepth),
        tallyFields_(sums(measure_) ? 3 : (findsDepth_ ? 2 : 1)) {
    const Header& input = volume.array->header();
    derivation.values = valuesUnder(request, sampler_);

    const std::vector<Axis> channels = takeChannels(volume);
    describeOutput(input, SampleType::Float, findsDepth_ ? std::vector<Axis>{{2}} : channels);
    output.sampleUnits = input.sampleUnits;
    output.keyValues = input.keyValues;
    output.recordOperation("mip");
    const auto [width, height, depth] = volume_.size;
    isAligned_ = skipsTents() && camera_.frames() == 1 && areAligned(camera_.rays(0)) &&
                 std::min({width, height, depth}) > 1 && planeSamples_ == int64_t{width} * height;
    // That saves looking for the least sample.
    if (isAligned_ && !isFloating(type_) && allMeet(camera_.rays(0), placed(0, {0, depth}))) {
      background_ = 0;
    }
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    return slabsFor(outputBox, size, sampler_ == Sampler::Cubic ? 2 : 1);
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part& part,
                                             const gpu::Traits& traits) const override {
    std::vector<int64_t> buffers(tallyFields_, tallyBytes(outputBox));
    if (isAligned_) return buffers;
    std::ranges::copy(summaryBytes(part.needs[0].box, traits), std::back_inserter(buffers));
    return buffers;
  }

  [[nodiscard]] double effort(const Box&) const override {
    const Rays rays = camera_.rays(0);
    return std::max(1.0F, rays.lastK - rays.firstK) * (isAligned_ ? 0.25 : (skips_ ? 1.0 : 4.0));
  }

  void run(Device& device, const Work& work) override {
    if (turnTo(work)) least_.clear();
    for (size_t field = 0; field < tallyFields_ && work.isFirst; ++field) {
      const int64_t bytes = tallyBytes(work.output.box);
      tallies_[field] = isAligned_ ? device.filled(bytes, kMinusInfinity) : device.allocate(bytes);
    }
    const std::vector<Exposure> exposures = exposuresOf(work.output.box, channelStarts_);
    for (const Exposure& exposure : exposures) {
      std::optional<Portion> portion = portionOf(work, exposure);
      if (!portion) continue;
      portion->rays.measure = static_cast<int32_t>(measure_);
      portion->rays.findsDepth = findsDepth_;
      if (isAligned_) {
        addAligned(device, work.inputs[0], exposure, *portion);
      } else {
        add(device, work.inputs[0], exposure, *portion);
      }
    }
    if (!work.isLast) return;
    for (const Exposure& exposure : exposures) finish(device, work.output, exposure);
    tallies_ = {};
  }

 private:
  std::vector<Axis> takeChannels(const RayVolume& volume) {
    const Header& input = volume.array->header();
    std::vector<Axis> channels;
    for (size_t axis = 0; axis < input.axes.size() - volume.seriesAxes; ++axis) {
      if (std::ranges::count(volume.spatial, axis) > 0) continue;
      derivation.axes[axis] = {channels.size()};
      channels.push_back(input.axes[axis]);
      const size_t known = channelStarts_.size();
      for (size_t i = known; i < known * input.axes[axis].size; ++i) {
        channelStarts_.push_back(channelStarts_[i - known] + input.stride(axis));
      }
    }
    return channels;
  }

  [[nodiscard]] bool skipsTents() const {
    return skips_ && sampler_ == Sampler::Tent && !findsDepth_;
  }

  [[nodiscard]] int64_t tallyBytes(const Box& outputBox) const {
    return outputBox.count() / (findsDepth_ ? 2 : 1) * int64_t{sizeof(float)};
  }

  [[nodiscard]] gpu::Program programFor(const Device& device) const {
    return isAligned_
               ? alignedRayProgram(device.traits())
               : rayProgram(type_, skipsTents() && measure_ == Measure::Max, device.traits());
  }

  const Buffer& leastOf(Device& device, const Exposure& exposure) {
    Buffer& least = least_[exposure.start];
    if (!least) least = device.filled(sizeof(float), kInfinity);
    return least;
  }

  void addAligned(Device& device, const Tile& slab, const Exposure& exposure,
                  const Portion& portion) {
    const Volume& volume = portion.volume;
    if (!background_) {
      const int32_t count = volume.planes * volume.stride[2];
      device.launch(programFor(device), "lowerToSamples", sharedGrid(device, count, 8),
                    {slab.buffer, type_, volume.start, count, leastOf(device, exposure)});
    }
    castAlignedRays(device, slab.buffer, type_, volume, portion.rays, tallies_[0],
                    exposure.talliesAt);
  }

  void add(Device& device, const Tile& slab, const Exposure& exposure, const Portion& portion) {
    const bool isCpu = device.traits().cpuTraversal;
    const auto [bounds, bricks] = background_ && !skips_ && isCpu
                                      ? Summary()
                                      : summaryOf(device, programFor(device), slab, portion.volume,
                                                  measure_, leastOf(device, exposure));
    device.launch(
        programFor(device), "mip", rayGrid(device.traits()),
        {isCpu ? slab.buffer : bricks, portion.volume, bounds, portion.rays, tallies_[0],
         tallies_[1], tallies_[2], exposure.talliesAt, int32_t{portion.owned.begin == 0}});
  }

  void finish(Device& device, const Tile& out, const Exposure& exposure) {
    const auto write = [&](const Buffer& tally, const Buffer& least, int32_t at, size_t channels) {
      device.launch(programFor(device), "finishPicture", gpu::Samples{pixels_},
                    {tally, tallies_[2], exposure.talliesAt, pixels_, measure_, least,
                     static_cast<float>(background_.value_or(0)), out.buffer, at,
                     static_cast<int32_t>(channels)});
    };
    const Buffer least = background_ ? Buffer() : leastOfPicture(device, exposure);
    if (!findsDepth_) return write(tallies_[0], least, exposure.outAt, channelStarts_.size());
    write(tallies_[0], least, 2 * exposure.outAt, 2);
    write(tallies_[1], Buffer(), 2 * exposure.outAt + 1, 2);
  }

  // A sum of negative samples is below the least of them.
  Buffer leastOfPicture(Device& device, const Exposure& exposure) {
    if (measure_ != Measure::Sum) return leastOf(device, exposure);
    Buffer least = device.allocate(sizeof(float));
    device.copy(leastOf(device, exposure), least, {sizeof(float)});
    device.launch(programFor(device), "lowerToSums", sharedGrid(device, pixels_),
                  {tallies_[0], tallies_[2], exposure.talliesAt, pixels_, least});
    return least;
  }

  std::optional<double> background_;
  Measure measure_;
  bool findsDepth_;
  size_t tallyFields_;
  std::vector<int64_t> channelStarts_{0};
  bool isAligned_;

  std::map<int64_t, Buffer> least_;  // by where each volume starts
  std::array<Buffer, 3> tallies_;
};

}  // namespace

Array projectRays(Graph& graph, Array volume, const ProjectorParams& request) {
  const RayVolume taken(graph, volume, request.rays, "mip");
  return graph.add(std::make_shared<Projector>(taken, request), taken.array);
}

}  // namespace gput::ops
