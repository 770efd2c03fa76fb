#include "ops/render/ray_caster.h"

#include "array/geometry/length.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/guessed_axes.h"
#include "ops/pointwise/copy.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// Positions are floats, which must tell half samples apart.
constexpr int64_t kLongestAxis = int64_t{1} << 22;

}  // namespace

std::vector<size_t> volumeAxes(const Header& header, const AxisHints& hints,
                               std::string_view verb) {
  std::vector<size_t> spatial = Axes(header, hints).space;
  if (spatial.size() < 3) {
    throw Error(
        "{} needs a 3-D volume, but this {} array is {}-D{}", verb, header.shapeText(),
        spatial.size(),
        header.axes.size() < 3 ? "" : " with channels; if it has none, give --channel-axis none");
  }
  for (const size_t axis : spatial) {
    if (header.axes[axis].size > kLongestAxis)
      throw Error("{} takes up to 2^22 samples an axis", verb);
  }
  return spatial;
}

RayVolume::RayVolume(Graph& graph, Array input, const RayParams& params, std::string_view verb)
    : array(input),
      spatial(volumeAxes(input->header(), params.hints, verb)),
      sampler(
          params.sampler.value_or(isLabelMap(input->header()) ? Sampler::Nearest : Sampler::Tent)),
      space(input->header(), spatial),
      framed(params.sharedView ? params.sharedView->scan : space) {
  if (params.sharedView) space = framed.placing(space, params.sharedView->toScan);
  const Header& header = input->header();
  const Axes axes(header, params.hints);
  noteGuessedChannels(graph, header, params.hints);
  while (axes.isSeries(header.axes.size() - 1 - seriesAxes)) ++seriesAxes;
  // Rays blend floats in any case.
  if (!isScanType(header.type)) array = cast(graph, input, SampleType::Float, false);
}

RayCaster::RayCaster(const RayVolume& volume, const CameraParams& camera, bool maySkip)
    : camera_(camera, volume.space, volume.framed),
      pixels_(static_cast<int32_t>(camera.size[0] * camera.size[1])),
      sampler_(volume.sampler),
      // A cubic overshoots its samples, so their range bounds nothing.
      skips_(maySkip && sampler_ != Sampler::Cubic),
      type_(volume.array->header().type),
      planeSamples_(volume.array->header().stride(volume.spatial[2])),
      params_(camera),
      whole_(Box::whole(volume.array->header())),
      seriesAxes_(volume.seriesAxes),
      spatial_(volume.spatial) {
  itemSamples_ = whole_.stride(whole_.axes.size() - seriesAxes_);
  derivation.axes.assign(whole_.axes.size(), AxisChange{.combines = true});
  for (size_t i = 0; i < 3; ++i) {
    volume_.size[i] = static_cast<int32_t>(whole_[spatial_[i]].size());
    volume_.stride[i] = static_cast<int32_t>(whole_.stride(spatial_[i]));
  }
}

void RayCaster::describeOutput(const Header& input, SampleType type, std::vector<Axis> channels) {
  output = {.type = type,
            .axes = std::move(channels),
            .content = input.content,
            .comments = input.comments};
  for (size_t axis = 0; axis < 2; ++axis) {
    output.axes.push_back({.size = params_.size[axis],
                           .spacing = camera_.pixelSize(axis),
                           .centering = Centering::Cell,
                           .kind = "domain",
                           .unit = unitOf(input, spatial_[0])});
  }
  for (size_t axis = 0; axis < output.axes.size(); ++axis)
    tilePreferences.wholeAxes.push_back(axis);
  if (params_.turntable) output.axes.push_back({.size = *params_.turntable, .kind = "list"});
  for (size_t axis = input.axes.size() - seriesAxes_; axis < input.axes.size(); ++axis) {
    derivation.axes[axis] = {output.axes.size()};
    output.axes.push_back(input.axes[axis]);
  }
  for (Axis& axis : output.axes) {
    axis.direction.clear();
    if (axis.kind.empty()) axis.kind = "list";
  }
}

// Each slab has a high fixed cost, so they are as large as can be.
Parts RayCaster::slabsFor(const Box& outputBox, PartSize size, int64_t halo) const {
  const Box volumes = volumesOf(outputBox);
  const int64_t samples =
      volumes.count() <= size.most ? size.most : size.most - 2 * halo * planeSamples_;
  const Parts slabs = slabsOf(volumes, samples, spatial_[2]);
  return {slabs.count, [this, slabs, halo](int64_t number) {
            Part part = slabs.at(number);
            Range& planes = part.needs[0].box[spatial_[2]];
            planes = Range{planes.begin - halo, planes.end + halo}.within({0, volume_.size[2]});
            return part;
          }};
}

std::vector<int64_t> RayCaster::summaryBytes(const Box& slab, const gpu::Traits& traits) const {
  std::vector<int64_t> buffers{slab.count() / 4};
  if (!traits.cpuTraversal) {
    const int64_t planes = slab[spatial_[2]].size();
    const int64_t volumes = slab.count() / volume_.size[0] / volume_.size[1] / planes;
    buffers.push_back(roundUp(volume_.size[0], CELL) * roundUp(volume_.size[1], CELL) *
                      roundUp(planes, CELL) * volumes * sizeOf(type_));
  }
  return buffers;
}

bool RayCaster::beginPart(const gpu::Device& device, const Work& work) {
  skips_ &= device.traits().raysSkip;
  const Box volumes = volumesOf(work.output.box);
  if (std::exchange(summarized_, work.inputs[0].box) != work.inputs[0].box) summaries_.clear();
  if (std::exchange(volumes_, volumes) == volumes) return false;
  summaries_.clear();
  return true;
}

std::vector<RayCaster::ImageChannel> RayCaster::imagesOf(const Box& outputBox,
                                                         const std::vector<int64_t>& starts) const {
  const size_t frameAxis = tilePreferences.wholeAxes.size();
  const Range frames = params_.turntable ? outputBox[frameAxis] : Range{0, 1};
  std::vector<ImageChannel> images;
  for (int64_t picture = 0; picture < outputBox.count() / outputBox.stride(frameAxis); ++picture) {
    const int64_t at = picture * pixels_ * std::ssize(starts);
    for (int64_t channel = 0; channel < std::ssize(starts); ++channel) {
      images.push_back({frames.begin + picture % frames.size(),
                        picture / frames.size() * itemSamples_ + starts[channel],
                        static_cast<int32_t>(at + channel * pixels_),
                        static_cast<int32_t>(at + channel)});
    }
  }
  return images;
}

std::optional<RayCaster::SlabPart> RayCaster::slabPartOf(const Work& work,
                                                         const ImageChannel& image) const {
  const auto planesIn = [&](const Box& box) {
    const Range planes = (Range{0, box.count()} + volumes_.offsetOf(box)) / planeSamples_;
    return (planes - image.start / planeSamples_).within({0, volume_.size[2]});
  };
  const Box& slab = work.inputs[0].box;
  const Range owned = planesIn(work.part.share);
  if (owned.empty()) return std::nullopt;
  Rays rays = camera_.rays(image.frame);
  rays.sampler = static_cast<int32_t>(sampler_);
  rays.skips = skips_;
  if (owned.begin > 0) rays.boxLow[2] = static_cast<float>(owned.begin);
  if (owned.end < volume_.size[2])
    rays.boxHigh[2] = std::nextafter(static_cast<float>(owned.end), 0.0F);
  return SlabPart{placed(image.start - volumes_.offsetOf(slab), planesIn(slab)), owned, rays};
}

Volume RayCaster::placed(int64_t start, Range planes) const {
  Volume volume = volume_;
  volume.start = static_cast<int32_t>(start + planes.begin * planeSamples_);
  volume.firstPlane = static_cast<int32_t>(planes.begin);
  volume.planes = static_cast<int32_t>(planes.size());
  for (size_t i = 0; i < 3; ++i) {
    volume.cells[i] = ((i < 2 ? volume.size[i] : volume.planes) + CELL - 1) / CELL;
  }
  return volume;
}

const RayCaster::Summary& RayCaster::summaryOf(gpu::Device& device, const gpu::Program& program,
                                               const Tile& slab, const Volume& volume,
                                               Measure measure, const gpu::Buffer& least) {
  const auto [entry, isNew] = summaries_.try_emplace(volume.start);
  Summary& summary = entry->second;
  if (!isNew) return summary;
  const bool isCpu = device.traits().cpuTraversal;
  const auto [x, y, z] = volume.cells;
  const gpu::LaunchGrid grid =
      isCpu ? gpu::LaunchGrid{{1, y, z}} : gpu::LaunchGrid{{32, y, z}, {32, 4, 1}};
  const gpu::Program summarizer = isCpu ? program : cellProgram(type_);
  const int64_t cells = int64_t{x} * y * z;
  const gpu::Buffer best = device.allocate(cells * int64_t{sizeof(float)});
  if (!isCpu) summary.bricks = device.allocate(cells * CELL * CELL * CELL * sizeOf(type_));
  device.launch(summarizer, "summarizeCells", grid,
                {slab.buffer, volume, measure, best, least, summary.bricks});
  if (skips_) {
    summary.bounds = device.allocate(cells * int64_t{sizeof(float)});
    device.launch(summarizer, "widenCells", grid, {best, volume, summary.bounds});
  }
  return summary;
}

gpu::LaunchGrid RayCaster::rayGrid(const gpu::Traits& traits) const {
  const auto [width, height] = params_.size;
  const int64_t side = int64_t{CPU_PACKET} * CPU_PACKETS_A_SIDE;
  return traits.cpuTraversal ? gpu::LaunchGrid{{ceilDiv(width, side), ceilDiv(height, side), 1}}
                             : gpu::LaunchGrid{{width, height, 1}, {8, 8, 1}};
}

Box RayCaster::volumesOf(const Box& outputBox) const {
  Box volumes = whole_;
  std::copy_n(outputBox.axes.rbegin(), seriesAxes_, volumes.axes.rbegin());
  return volumes;
}

}  // namespace gput::ops
