#include "ops/restore/deconvolve.h"

#include <bit>
#include <cmath>
#include <limits>

#include "array/tiling.h"
#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/programs.h"
#include "ops/restore/blocks.h"
#include "ops/restore/fft.h"
#include "ops/restore/gather.h"
#include "ops/restore/psf_file.h"

namespace gput::ops {
namespace {

// A block's rounds are run in at most this many parts, each of which moves the progress bar.
constexpr int64_t kMostRoundParts = 20;

// What the blocks of all volumes share.
struct DeconvolutionPlan {
  DeconvolutionBlocks blocks;
  int64_t rounds;
  std::vector<Psf> psfs;
  int64_t volumesOfChannel;  // the PSF changes after this many volumes
  std::vector<double> least, greatest;
};

// A tile is the core of one block. Its first parts each read a slab of the block, and the others
// run its rounds.
class RichardsonLucy : public Node {
 public:
  RichardsonLucy(const Header& input, DeconvolutionPlan plan)
      : from_(input.type), plan_(std::make_shared<DeconvolutionPlan>(std::move(plan))) {
    output = input;
    output.type = floatingFor(from_);
    derivation.values = Derivation::Values::Blended;
    const auto [x, y, z] = plan_->blocks.core;
    tilePreferences.blockSizes = {x, y, z, 1};
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override {
    const Tiling slabs = Tiling::slabs(dataFor(outputBox), size.preferred, 1);
    return {slabs.count() + roundParts(), [slabs](int64_t number) {
              if (number < slabs.count()) return Part{{{0, slabs.tile(number)}}};
              return Part{.stage = static_cast<int32_t>(number - slabs.count() + 1)};
            }};
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    const int64_t bytes = BlockFft::bytesFor(plan_->blocks.sizes);
    return {bytes, bytes, bytes, bytes, bytes / 2};
  }

  [[nodiscard]] double effort(const Box&) const override {
    return 4 * static_cast<double>(plan_->rounds + 1) * plan_->blocks.waste;
  }

  void run(gpu::Device& device, const Work& work) override {
    const Box& core = work.output.box;
    const Box block = dataFor(core);
    const int64_t volume = core[3].begin;
    const Psf& psf = plan_->psfs[volume / plan_->volumesOfChannel % std::ssize(plan_->psfs)];
    if (work.isFirst) start(device, psf);

    // A volume with no positive sample, or no finite one, needs only a scale that is not 0.
    const double offset = std::fmin(0, plan_->least[volume]);
    const double peak = plan_->greatest[volume] - offset;
    const BlockCopy levels{.offset = offset, .scale = peak > 0 ? peak : 1};

    if (work.part.stage == 0) {
      const Tile& slab = work.inputs[0];
      copy(device, "copyToBlock", {slab.buffer, buffers_.data},
           placed(levels, from_, slab.box, block, psf, false), slab.box);
    } else {
      runRounds(work.part.stage - 1);
    }
    if (!work.isLast) return;
    copy(device, "copyFromBlock", {buffers_.estimate, buffers_.data, work.output.buffer},
         placed(levels, output.type, core, block, psf, true), core);
    buffers_ = {};
  }

 private:
  [[nodiscard]] Box dataFor(const Box& core) const {
    return withMargins(core, plan_->blocks.halo, Box::whole(output));
  }

  [[nodiscard]] int64_t roundParts() const { return std::min(plan_->rounds, kMostRoundParts); }

  // The PSF lies in the block's corner, so the data start where it first covers the estimate whole.
  static BlockCopy placed(BlockCopy copy, SampleType type, const Box& box, const Box& block,
                          const Psf& psf, bool isEstimate) {
    copy.type = static_cast<int32_t>(type);
    for (size_t i = 0; i < 3; ++i) {
      copy.toData[i] = static_cast<int32_t>(isEstimate ? psf.centre[i] : 0);
      copy.corner[i] =
          static_cast<int32_t>(box[i].begin - block[i].begin + psf.sizes[i] - 1) - copy.toData[i];
    }
    return copy;
  }

  void copy(gpu::Device& device, const std::string& kernel, std::vector<gpu::Argument> arguments,
            BlockCopy how, const Box& box) const {
    for (size_t i = 0; i < 3; ++i) how.size[i] = static_cast<int32_t>(box[i].size());
    arguments.insert(arguments.end(), {fft_->block(), how});
    device.launch(fftProgram(), kernel, gpu::Samples{box[0].size(), box[1].size(), box[2].size()},
                  arguments);
  }

  // Allocates the block, and finds the PSF's frequency response.
  void start(gpu::Device& device, const Psf& psf) {
    const std::array<int64_t, 3>& sizes = plan_->blocks.sizes;
    if (!fft_) fft_.emplace(device, sizes);
    const int64_t bytes = BlockFft::bytesFor(sizes);
    buffers_.data =
        device.filled(bytes, std::bit_cast<uint32_t>(std::numeric_limits<float>::quiet_NaN()));
    buffers_.estimate = device.filled(bytes, 0);
    buffers_.spectrum = device.filled(bytes, 0);
    buffers_.response = device.allocate(bytes);
    buffers_.coverage = device.allocate(bytes / 2);
    // The way there and back multiplies by the number of complex samples.
    const BlockCopy how{.scale = static_cast<double>(sizes[0] * sizes[1] * sizes[2]) / 2,
                        .type = static_cast<int32_t>(SampleType::Double)};
    copy(device, "copyToBlock", {device.table(psf.values), buffers_.estimate}, how,
         Box{{{0, psf.sizes[0]}, {0, psf.sizes[1]}, {0, psf.sizes[2]}}});
    fft_->step(buffers_, TAKES_PSF);
    fft_->filter(buffers_, SAVES_RESPONSE);
  }

  void runRounds(int64_t part) const {
    const Range rounds = Range{part, part + 1} * plan_->rounds / roundParts();
    for (int64_t round = rounds.begin; round < rounds.end; ++round) {
      if (round == 0) fft_->step(buffers_, TAKES_COVERAGE);
      fft_->filter(buffers_, round == 0 ? CORRELATES : CONVOLVES);
      fft_->step(buffers_, round == 0 ? TAKES_DATA : TAKES_RATIO);
      fft_->filter(buffers_, CORRELATES);
      fft_->step(buffers_, round == 0 ? STARTS_ESTIMATE : UPDATES_ESTIMATE);
    }
  }

  SampleType from_;
  std::shared_ptr<const DeconvolutionPlan> plan_;
  std::optional<BlockFft> fft_;
  BlockBuffers buffers_;
};

// A fill value such as 1e30 would drown every other sample in the rounding of the FFT. Samples that
// are themselves minute are the tails of noiseless spots, and lose nothing.
void refuseFillValues(Graph& graph, const ScanVolumes& scan, const DeconvolutionPlan& plan) {
  constexpr double kGreatestRange = 1e7, kLeastOrdinary = 0.01;
  constexpr int64_t kLatticeSide = 32;
  const auto extremeOf = [&](size_t volume) {
    return -plan.least[volume] > plan.greatest[volume] ? plan.least[volume] : plan.greatest[volume];
  };
  bool isWide = false;
  for (size_t i = 0; i < plan.least.size(); ++i)
    isWide |= std::abs(extremeOf(i)) > kGreatestRange * kLeastOrdinary;
  if (!isWide) return;
  Places places;
  for (size_t i = 0; i < 3; ++i) {
    const int64_t step = ceilDiv(scan.sizes[i], kLatticeSide);
    for (int64_t at = step / 2; at < scan.sizes[i]; at += step) places[i].push_back(at);
  }
  size_t volume = 0;
  const Array lattice = gather(graph, scan.array(), std::move(places), SampleType::Double);
  forEachVolume(graph, lattice, [&](std::span<const double> samples) {
    const double extreme = extremeOf(volume++);
    const auto drowned = std::ranges::count_if(samples, [&](double sample) {
      return std::abs(sample) > kLeastOrdinary &&
             kGreatestRange * std::abs(sample) < std::abs(extreme);
    });
    if (10 * drowned <= std::ssize(samples)) return;
    throw Error(
        "a sample of {:.3g} would drown the others; if it is a fill value, make it missing with "
        "`calc 'abs(x) < {:.0e} ? x : nan'`",
        extreme, std::abs(extreme) / 10);
  });
}

// The volumes are numbered with the scan's other axes in order.
int64_t volumesOfChannel(const Header& header, const AxisHints& hints) {
  const Axes axes(header, hints);
  int64_t count = 1;
  for (const size_t axis : axes.others) {
    if (!axes.channels.empty() && axis < axes.channels[0]) count *= header.axes[axis].size;
  }
  return count;
}

}  // namespace

Array deconvolve(Graph& graph, Array scan, Array psf, const DeconvolveParams& params) {
  const Header& header = scan->header();
  const ScanVolumes volumes(graph, scan, params);
  std::vector<Psf> psfs;
  if (!psf) psfs = {gaussianPsf(params.sigmas, header, volumes, params.hints)};
  volumes.beginWork();
  if (psf) psfs = psfsOf(graph, psf, scan, volumes, params.hints);

  DeconvolutionPlan plan{{volumes.sizes, psfs, params.rounds},
                         params.rounds,
                         psfs,
                         volumesOfChannel(header, params.hints),
                         lowestValue(header.type) < 0
                             ? volumes.reduced(volumes.array(), Measure::Min)
                             : std::vector<double>(volumes.count()),
                         volumes.reduced(volumes.array(), Measure::Max)};
  refuseFillValues(graph, volumes, plan);
  if (const auto least = std::ranges::min_element(plan.least); *least < 0) {
    graph.note(
        fmt::format("the least sample, {:.6g}, is taken for no light; for a sharper result, "
                    "first raise what is too low, as with `calc 'max(x, 0)'`",
                    *least));
  }
  Array result =
      graph.add(std::make_shared<RichardsonLucy>(volumes.array()->header(), std::move(plan)),
                volumes.array());
  if (const Cast cast = volumes.castForBrighter(); cast.type != result->header().type)
    result = addPointwise(graph, {result, Expression(result), cast});
  return volumes.restore(result, "deconvolve", Derivation::Values::Blended);
}

}  // namespace gput::ops
