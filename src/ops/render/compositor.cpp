#include "ops/render/compositor.h"

#include <bit>

#include "ops/programs.h"

namespace gput::ops {
namespace {

// Compositing goes front to back, so each ray must meet the slabs in the order that it crosses
// them. The slabs are read first to last for rays that rise in z, and then last to first for the
// others.
class Compositor : public RayCaster {
 public:
  Compositor(const RayVolume& volume, const CameraParams& camera, const TransferFunction& transfer,
             const std::optional<Colour>& background)
      : RayCaster(volume, camera, true),
        appearance_(appearanceOf(transfer)),
        unitLength_(transfer.unitLength),
        relief_(transfer.relief),
        space_(volume.space),
        backdrop_{.outChannels = background ? 3 : 4} {
    describeOutput(
        volume.array->header(), SampleType::UChar,
        {{.size = backdrop_.outChannels, .kind = background ? "RGB-color" : "RGBA-color"}});
    output.recordOperation("render");
    for (size_t i = 0; i < 3 && background; ++i) {
      backdrop_.channels[i] = static_cast<float>((*background)[i]);
    }
    double farthest = 0;
    for (int64_t frame = 0; frame < camera_.frames(); ++frame) {
      const Rays rays = camera_.rays(frame);
      const auto [middle, perU, perV] = rays.step[2];
      const double spread =
          std::abs(double{perU}) * rays.width / 2 + std::abs(double{perV}) * rays.height / 2;
      rises_ |= middle + 1.01 * spread >= 0;
      falls_ |= middle - 1.01 * spread < 0;
      farthest = std::max(farthest, std::abs(middle) + spread);
    }
    // A segment starts one step back, and its gradient interpolates one plane further.
    halo_ = std::llround(std::ceil(std::min<double>(farthest, volume_.size[2]))) + 2;
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    Parts slabs = slabsFor(outputBox, size, halo_);
    if (slabs.count == 1) return slabs;
    const int64_t rising = rises_ ? slabs.count : 0;
    const int64_t count = rising + (falls_ ? slabs.count : 0);
    return {count, [slabs, rising, count](int64_t number) {
              Part part = slabs.at(number < rising ? number : count - 1 - number);
              part.stage = number < rising ? RISING_RAYS : FALLING_RAYS;
              return part;
            }};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part& part,
                                             const gpu::Traits& traits) const override {
    std::vector<int64_t> buffers = summaryBytes(part.needs[0].box, traits);
    buffers.insert(buffers.end(), {3 * fieldBytes(outputBox), fieldBytes(outputBox)});
    return buffers;
  }

  [[nodiscard]] double effort(const Box&) const override {
    const Rays rays = camera_.rays(0);
    return std::max(1.0F, rays.lastK - rays.firstK) / 2;
  }

  void run(gpu::Device& device, const Work& work) override {
    beginPart(device, work);
    if (!table_) table_ = device.table(std::vector{appearance_});
    if (work.isFirst) {
      colours_ = device.filled(3 * fieldBytes(work.output.box), 0);
      clears_ = device.filled(fieldBytes(work.output.box), std::bit_cast<uint32_t>(1.0F));
    }
    for (const ImageChannel& image : imagesOf(work.output.box, {appearance_.isTinted ? 3 : 0})) {
      if (const auto slabPart = slabPartOf(work, image)) {
        add(device, work, image, *slabPart);
      }
    }
    if (!work.isLast) return;
    const int32_t pixels = pixelsIn(work.output.box);
    device.launch(compositeProgram(type_, device.traits()), "finishComposite", gpu::Samples{pixels},
                  {std::exchange(colours_, {}), std::exchange(clears_, {}), pixels, backdrop_,
                   work.output.buffer});
  }

 private:
  static int32_t pixelsIn(const Box& outputBox) {
    return static_cast<int32_t>(outputBox.count() / outputBox[0].size());
  }
  static int64_t fieldBytes(const Box& outputBox) {
    return pixelsIn(outputBox) * int64_t{sizeof(float)};
  }

  void add(gpu::Device& device, const Work& work, const ImageChannel& image,
           const SlabPart& slabPart) {
    const Tile& slab = work.inputs[0];
    const bool isCpu = device.traits().cpuTraversal;
    const gpu::Program program = compositeProgram(type_, device.traits());
    if (!least_) least_ = device.filled(sizeof(float), 0);
    const auto summarize = [&](int32_t channel) {
      Volume volume = slabPart.volume;
      volume.start += channel;
      return summaryOf(device, program, slab, volume, Measure::Max, least_);
    };
    const auto [bounds, bricks] = summarize(0);
    std::array<gpu::Buffer, 3> tints;
    for (int32_t c = 0; c < 3 && appearance_.isTinted && !isCpu; ++c) {
      tints[c] = summarize(c - 3).bricks;
    }
    device.launch(program, "composite", rayGrid(device.traits()),
                  {isCpu ? slab.buffer : bricks, tints[0], tints[1], tints[2], slabPart.volume,
                   bounds, slabPart.rays, viewpointOf(image.frame, slabPart.owned, work.part.stage),
                   table_, colours_, clears_, pixelsIn(work.output.box), image.totalsAt});
  }

  [[nodiscard]] Viewpoint viewpointOf(int64_t frame, Range owned, int32_t way) const {
    Viewpoint view{
        .stepLength = static_cast<float>(camera_.step() / unitLength_),
        .slant = {static_cast<float>(camera_.slant(0)), static_cast<float>(camera_.slant(1))},
        .wholeLow = static_cast<float>(space_.low[2]),
        .wholeHigh = static_cast<float>(space_.high[2]),
        .ownedFrom = owned.begin > 0 ? static_cast<float>(owned.begin) : -INFINITY,
        .ownedTo = owned.end < volume_.size[2] ? static_cast<float>(owned.end) : INFINITY,
        .way = way};
    const Camera::Frame axes = camera_.frameAt(frame);
    for (size_t i = 0; i < 3; ++i) {
      const Vector3 row = space_.smallestVoxel() / relief_ * space_.indexOfVector(axes[i]);
      for (size_t j = 0; j < 3; ++j) view.toView[i][j] = static_cast<float>(row[j]);
    }
    return view;
  }

  Appearance appearance_;
  double unitLength_;
  double relief_;
  VolumeSpace space_;
  Backdrop backdrop_;
  bool rises_ = false;
  bool falls_ = false;
  int64_t halo_;

  gpu::Buffer table_, least_, colours_, clears_;
};

}  // namespace

Array compositeRays(Graph& graph, Array volume, const RayParams& params,
                    const TransferFunction& transfer, const std::optional<Colour>& background) {
  const RayVolume taken(graph, volume, params, "render");
  return graph.add(std::make_shared<Compositor>(taken, params.camera, transfer, background),
                   taken.array);
}

}  // namespace gput::ops
