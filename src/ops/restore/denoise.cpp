#include "ops/restore/denoise.h"

#include <cmath>

#include "ops/programs.h"
#include "ops/restore/gather.h"
#include "ops/restore/noise_estimate.h"

namespace gput::ops {
namespace {

static_assert(kMostNoiseLevels == MOST_NOISE_LEVELS);

// A voxel is compared with this many of the nearest, and any that are as near as the last. In a
// volume, twice as many would gain 0.4 dB in twice the time.
constexpr size_t kCubeCandidates = 56, kSquareCandidates = 120;
constexpr int64_t kFarthestCandidate = 7;

// The noise is estimated from up to this many samples of a volume.
constexpr int64_t kMostNoiseSamples = 1 << 19;

// A candidate has full weight while the mean squared difference of the patches is below
// `allowance` times what noise alone gives, and none once it is `width` times that above it.
struct WeightCurve {
  double allowance, width, leastOwnWeight;
};
constexpr WeightCurve kCubeWeights{0.7, 2.5, 0.3};
constexpr WeightCurve kSquareWeights{0.7, 2, 0.5};

using VoxelOffset = std::array<int64_t, 3>;

// The second half of the list is the first half negated.
std::vector<VoxelOffset> candidatesFor(const ScanVolumes& scan, size_t least) {
  const auto distanceOf = [&](const VoxelOffset& offset) {
    Vector3 step;
    for (size_t i = 0; i < 3; ++i) step[i] = static_cast<double>(offset[i]) * scan.spacings[i];
    return length(step);
  };
  VoxelOffset reach;
  for (size_t i = 0; i < 3; ++i) reach[i] = std::min(kFarthestCandidate, scan.sizes[i] - 1);
  std::vector<VoxelOffset> offsets;
  std::vector<double> distances;
  for (int64_t z = -reach[2]; z <= reach[2]; ++z) {
    for (int64_t y = -reach[1]; y <= reach[1]; ++y) {
      for (int64_t x = -reach[0]; x <= reach[0]; ++x) {
        if (x != 0 || y != 0 || z != 0)
          distances.push_back(distanceOf(offsets.emplace_back(VoxelOffset{x, y, z})));
      }
    }
  }
  if (offsets.size() <= least) return offsets;
  std::ranges::sort(distances);
  const double radius = distances[least - 1] * (1 + kSpacingLeeway);
  std::erase_if(offsets, [&](const VoxelOffset& offset) { return distanceOf(offset) > radius; });
  return offsets;
}

// Lists whole blocks, spread evenly over the volume.
Places mosaicOf(const std::array<int64_t, 3>& sizes, const std::array<int64_t, 3>& block) {
  std::array<int64_t, 3> counts{};
  for (size_t i = 0; i < 3; ++i) counts[i] = sizes[i] / block[i];
  while (counts[0] * counts[1] * counts[2] > kMostNoiseSamples / (block[0] * block[1] * block[2])) {
    int64_t& greatest = *std::ranges::max_element(counts);
    greatest -= ceilDiv(greatest, 16);
  }
  Places places;
  for (size_t i = 0; i < 3; ++i) {
    for (int64_t at = 0; at < counts[i] * block[i]; ++at) {
      const int64_t middle = (2 * (at / block[i]) + 1) * sizes[i] / (2 * counts[i]);
      places[i].push_back(middle - block[i] / 2 + at % block[i]);
    }
  }
  return places;
}

std::vector<Noise> noiseOfVolumes(Graph& graph, const ScanVolumes& scan, bool isPlanar) {
  const std::array<int64_t, 3> block = noiseBlockFor(scan.sizes, isPlanar);
  const Array mosaic = gather(graph, scan.array(), mosaicOf(scan.sizes, block), SampleType::Double);
  const std::vector<Axis>& axes = mosaic->header().axes;
  std::vector<Noise> noise;
  forEachVolume(graph, mosaic, [&](std::span<const double> samples) {
    noise.push_back(estimateNoise(samples, {axes[0].size, axes[1].size, axes[2].size}, block));
  });
  if (std::ranges::all_of(noise, [](const Noise& each) { return each.levels.empty(); })) {
    graph.note("no noise was found, so nothing has changed; to smooth anyway, give --sigma");
  }
  return noise;
}

class NonLocalMeans : public Node {
 public:
  // `noise` has one entry for each volume, or one for all.
  NonLocalMeans(const ScanVolumes& scan, const DenoiseParams& params, bool isPlanar,
                std::vector<Noise> noise)
      : params_(params),
        from_(scan.array()->header().type),
        isPlanar_(isPlanar),
        noise_(std::make_shared<std::vector<Noise>>(std::move(noise))),
        candidates_(candidatesFor(scan, isPlanar ? kSquareCandidates : kCubeCandidates)),
        patch_(isPlanar ? VoxelOffset{2, 2, 0} : VoxelOffset{1, 1, 1}),
        cells_(isPlanar ? VoxelOffset{gpu::Program::kCpuLanes - 4, MEANS_CELLS, 1}
                        : VoxelOffset{gpu::Program::kCpuLanes - 2, MEANS_CELLS / 2, 2}) {
    output = scan.array()->header();
    output.type = params.type.value_or(from_);
    derivation.values = Derivation::Values::Blended;
    tilePreferences.outweighsReordering = true;
    for (size_t i = 0; i < 3; ++i) {
      for (const VoxelOffset& offset : candidates_) margins_[i] = std::max(margins_[i], offset[i]);
      margins_[i] += patch_[i];
      // A missing sample is filled from its own patch.
      halo_[i] = margins_[i] + (isFloating(from_) ? patch_[i] : 0);
    }
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    return {withMargins(outputBox, halo_, Box::whole(output))};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box& outputBox, const Part&,
                                             const gpu::Traits&) const override {
    return std::vector(2, paddedBox(outputBox).count() * int64_t{sizeof(float)});
  }

  [[nodiscard]] double effort(const Box& outputBox) const override {
    double waste = 1;
    for (size_t i = 0; i < 3; ++i) {
      waste *= static_cast<double>(roundUp(outputBox[i].size(), cells_[i])) /
               static_cast<double>(outputBox[i].size());
    }
    return 0.5 * static_cast<double>(candidates_.size()) * waste +
           static_cast<double>(paddedBox(outputBox).count()) /
               static_cast<double>(outputBox.stride(3));
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& in = work.inputs[0];
    const Box& box = work.output.box;
    const Box padded = paddedBox(box);
    std::vector<int32_t> offsets(candidates_.size() + 1);
    std::ranges::transform(candidates_, offsets.begin(), [&](const VoxelOffset& offset) {
      return static_cast<int32_t>(offset[0] + offset[1] * padded.stride(1) +
                                  offset[2] * padded.stride(2));
    });
    const gpu::Buffer table = device.table(offsets);
    const gpu::Buffer guide = device.allocate(padded.count() * int64_t{sizeof(float)});
    const gpu::Buffer terms = device.allocate(padded.count() * int64_t{sizeof(float)});
    for (int64_t volume = box[3].begin; volume < box[3].end; ++volume) {
      const Noise& noise = (*noise_)[volume % std::ssize(*noise_)];
      MeansArgs args = argsFor(noise);
      const gpu::Buffer gains = device.table(noise.gains);
      args.in = shapeOf(in.box, volume);
      args.padded = shapeOf(padded, 0);
      args.out = shapeOf(box, volume);
      for (size_t i = 0; i < 3; ++i) {
        args.margin[i] = static_cast<int32_t>(margins_[i]);
        args.cells[i] = static_cast<int32_t>(noise.cells[i]);
        args.corner[i] = static_cast<int32_t>(box[i].begin);
        args.cellsPerVoxel[i] =
            static_cast<float>(noise.cells[i]) / static_cast<float>(output.axes[i].size);
        args.inside[i] = static_cast<int32_t>(box[i].begin - in.box[i].begin);
      }
      device.launch(restoreProgram(), "padForMeans",
                    gpu::Samples{padded[0].size(), padded[1].size(), padded[2].size()},
                    {in.buffer, guide, terms, args});
      gpu::LaunchGrid grid;
      for (size_t i = 0; i < 3; ++i) grid.items[i] = ceilDiv(box[i].size(), cells_[i]);
      if (!device.traits().cpuTraversal)
        grid = {{box[0].size(), grid.items[1], grid.items[2]}, {32, 4, 1}};
      device.launch(restoreProgram(), isPlanar_ ? "meansOfSquares" : "meansOfCubes", grid,
                    {in.buffer, guide, terms, table, gains, work.output.buffer, args});
    }
  }

 private:
  // Work items take whole blocks, even past the end of the tile.
  [[nodiscard]] Box paddedBox(const Box& outputBox) const {
    Box padded{std::vector(4, Range{0, 1})};
    for (size_t i = 0; i < 3; ++i)
      padded[i].end = roundUp(outputBox[i].size(), cells_[i]) + 2 * margins_[i];
    padded[0].end = roundUp(padded[0].end + patch_[0], gpu::Program::kCpuLanes);
    return padded;
  }

  [[nodiscard]] MeansArgs argsFor(const Noise& noise) const {
    const WeightCurve& curve = isPlanar_ ? kSquareWeights : kCubeWeights;
    const double width = curve.width * params_.strength * params_.strength;
    MeansArgs args{.scale = 1,
                   .ricianBias = -1,
                   .from = static_cast<int32_t>(from_),
                   .to = static_cast<int32_t>(output.type),
                   .isPlanar = isPlanar_,
                   .width = static_cast<float>(2 * (isPlanar_ ? 25 : 27) * width),
                   .allowance = static_cast<float>(curve.allowance / width),
                   .leastOwnWeight = static_cast<float>(curve.leastOwnWeight)};
    double variance = 0;
    for (const NoiseLevel& level : noise.levels) variance = std::max(variance, level.variance);
    if (variance == 0) return args;

    args.offsetCount = static_cast<int32_t>(candidates_.size());
    args.scale = 1 / std::sqrt(variance);
    if (params_.isRician) {
      args.ricianBias = 2 * noise.ricianSigma * noise.ricianSigma;
    } else {
      args.centre = noise.levels[noise.levels.size() / 2].mean;
    }
    for (const NoiseLevel& level : noise.levels) {
      const auto mean = static_cast<float>((level.mean - args.centre) * args.scale);
      if (args.levelCount > 0 && mean <= args.means[args.levelCount - 1]) continue;
      args.means[args.levelCount] = mean;
      args.variances[args.levelCount++] = static_cast<float>(level.variance / variance);
    }
    return args;
  }

  DenoiseParams params_;
  SampleType from_;
  bool isPlanar_;
  std::shared_ptr<const std::vector<Noise>> noise_;
  std::vector<VoxelOffset> candidates_;
  VoxelOffset patch_;  // its radii
  VoxelOffset cells_;  // the size of a work item's block on a CPU
  VoxelOffset margins_{}, halo_{};
};

}  // namespace

Array denoise(Graph& graph, Array scan, const DenoiseParams& params) {
  const ScanVolumes volumes(graph, scan, params, true);
  volumes.beginWork();
  const auto [x, y, z] = volumes.spacings;
  const bool isPlanar = volumes.sizes[2] < 3 || z * (1 + kSpacingLeeway) >= 2 * std::max(x, y);
  const auto node = std::make_shared<NonLocalMeans>(
      volumes, params, isPlanar,
      params.sigma ? std::vector{Noise{.levels = {{0, *params.sigma * *params.sigma}},
                                       .ricianSigma = *params.sigma}}
                   : noiseOfVolumes(graph, volumes, isPlanar));
  return volumes.restore(graph.add(node, volumes.array()), "denoise", Derivation::Values::Blended);
}

}  // namespace gput::ops
