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

Derivation::Values valuesUnder(const ProjectorParams& params, Sampler sampler) {
  if (sums(params.measure) || params.findsDepth) return Derivation::Values::Other;
  return sampler == Sampler::Nearest ? Derivation::Values::Kept : Derivation::Values::Blended;
}

class Projector : public RayCaster {
 public:
  Projector(const RayVolume& volume, const ProjectorParams& params)
      : RayCaster(volume, params.rays.camera, !sums(params.measure)),
        background_(params.background),
        measure_(params.measure),
        findsDepth_(params.findsDepth),
        totalsFields_(sums(measure_) ? 3 : (findsDepth_ ? 2 : 1)) {
    const Header& input = volume.array->header();
    derivation.values = valuesUnder(params, sampler_);

    const std::vector<Axis> channels = takeChannels(volume);
    describeOutput(input, SampleType::Float, findsDepth_ ? std::vector<Axis>{{2}} : channels);
    output.sampleUnits = input.sampleUnits;
    output.keyValues = input.keyValues;
    output.recordOperation("mip");
    const auto [width, height, depth] = volume_.size;
    isAligned_ = isSkippingTrilinear() && camera_.frames() == 1 && areAligned(camera_.rays(0)) &&
                 std::min({width, height, depth}) > 1 && planeSamples_ == int64_t{width} * height;
    allRaysHit_ =
        isAligned_ && !isFloating(type_) && allRaysHit(camera_.rays(0), placed(0, {0, depth}));
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    return slabsFor(outputBox, size, sampler_ == Sampler::Cubic ? 2 : 1);
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part& part,
                                             const gpu::Traits& traits) const override {
    std::vector<int64_t> buffers(totalsFields_, totalsBytes(outputBox));
    if (isAligned_ && traits.raysSkip) return buffers;
    std::ranges::copy(summaryBytes(part.needs[0].box, traits), std::back_inserter(buffers));
    return buffers;
  }

  [[nodiscard]] double effort(const Box&) const override {
    const Rays rays = camera_.rays(0);
    return std::max(1.0F, rays.lastK - rays.firstK) * (isAligned_ ? 0.25 : (skips_ ? 1.0 : 4.0));
  }

  void run(Device& device, const Work& work) override {
    if (beginPart(device, work)) least_.clear();
    isAligned_ &= skips_;
    // No pixel shows the background, so the least sample need not be found.
    if (isAligned_ && allRaysHit_) background_ = 0;
    for (size_t field = 0; field < totalsFields_ && work.isFirst; ++field) {
      const int64_t bytes = totalsBytes(work.output.box);
      totals_[field] = isAligned_ ? device.filled(bytes, kMinusInfinity) : device.allocate(bytes);
    }
    const std::vector<ImageChannel> images = imagesOf(work.output.box, channelStarts_);
    for (const ImageChannel& image : images) {
      std::optional<SlabPart> slabPart = slabPartOf(work, image);
      if (!slabPart) continue;
      slabPart->rays.measure = static_cast<int32_t>(measure_);
      slabPart->rays.findsDepth = findsDepth_;
      if (isAligned_) {
        addAligned(device, work.inputs[0], image, *slabPart);
      } else {
        add(device, work.inputs[0], image, *slabPart);
      }
    }
    if (!work.isLast) return;
    for (const ImageChannel& image : images) finish(device, work.output, image);
    totals_ = {};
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

  [[nodiscard]] bool isSkippingTrilinear() const {
    return skips_ && sampler_ == Sampler::Tent && !findsDepth_;
  }

  [[nodiscard]] int64_t totalsBytes(const Box& outputBox) const {
    return outputBox.count() / (findsDepth_ ? 2 : 1) * int64_t{sizeof(float)};
  }

  [[nodiscard]] gpu::Program programFor(const Device& device) const {
    return isAligned_ ? alignedRayProgram(device.traits())
                      : rayProgram(type_, isSkippingTrilinear() && measure_ == Measure::Max,
                                   device.traits());
  }

  const Buffer& leastOf(Device& device, const ImageChannel& image) {
    Buffer& least = least_[image.start];
    if (!least) least = device.filled(sizeof(float), kInfinity);
    return least;
  }

  void addAligned(Device& device, const Tile& slab, const ImageChannel& image,
                  const SlabPart& slabPart) {
    const Volume& volume = slabPart.volume;
    if (!background_) {
      const int32_t count = volume.planes * volume.stride[2];
      device.launch(programFor(device), "lowerToSamples", sharedGrid(device, count, 8),
                    {slab.buffer, type_, volume.start, count, leastOf(device, image)});
    }
    castAlignedRays(device, slab.buffer, type_, volume, slabPart.rays, totals_[0], image.totalsAt);
  }

  void add(Device& device, const Tile& slab, const ImageChannel& image, const SlabPart& slabPart) {
    const bool isCpu = device.traits().cpuTraversal;
    const auto [bounds, bricks] = background_ && !skips_ && isCpu
                                      ? Summary()
                                      : summaryOf(device, programFor(device), slab, slabPart.volume,
                                                  measure_, leastOf(device, image));
    device.launch(programFor(device), "mip", rayGrid(device.traits()),
                  {isCpu ? slab.buffer : bricks, slabPart.volume, bounds, slabPart.rays, totals_[0],
                   totals_[1], totals_[2], image.totalsAt, int32_t{slabPart.owned.begin == 0}});
  }

  void finish(Device& device, const Tile& out, const ImageChannel& image) {
    const auto write = [&](const Buffer& running, const Buffer& least, int32_t at,
                           size_t channels) {
      device.launch(programFor(device), "finishPicture", gpu::Samples{pixels_},
                    {running, totals_[2], image.totalsAt, pixels_, measure_, least,
                     static_cast<float>(background_.value_or(0)), out.buffer, at,
                     static_cast<int32_t>(channels)});
    };
    const Buffer least = background_ ? Buffer() : leastOfPicture(device, image);
    if (!findsDepth_) return write(totals_[0], least, image.outAt, channelStarts_.size());
    write(totals_[0], least, 2 * image.outAt, 2);
    write(totals_[1], Buffer(), 2 * image.outAt + 1, 2);
  }

  // A sum of negative samples is below the least of them.
  Buffer leastOfPicture(Device& device, const ImageChannel& image) {
    if (measure_ != Measure::Sum) return leastOf(device, image);
    Buffer least = device.allocate(sizeof(float));
    device.copy(leastOf(device, image), least, {sizeof(float)});
    device.launch(programFor(device), "lowerToSums", sharedGrid(device, pixels_),
                  {totals_[0], totals_[2], image.totalsAt, pixels_, least});
    return least;
  }

  std::optional<double> background_;
  Measure measure_;
  bool findsDepth_;
  size_t totalsFields_;
  std::vector<int64_t> channelStarts_{0};
  bool isAligned_, allRaysHit_;

  std::map<int64_t, Buffer> least_;  // by where each volume starts
  std::array<Buffer, 3> totals_;
};

}  // namespace

Array projectRays(Graph& graph, Array volume, const ProjectorParams& params) {
  const RayVolume taken(graph, volume, params.rays, "mip");
  return graph.add(std::make_shared<Projector>(taken, params), taken.array);
}

}  // namespace gput::ops
