#include "ops/restore/vesselness.h"

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/pointwise.h"
#include "ops/programs.h"
#include "ops/restore/gather.h"
#include "ops/restore/psf.h"

namespace gput::ops {
namespace {

// Takes each scale's smoothed volumes, and last the volumes themselves if they may have NaN. All
// are padded by `pads`.
class FrangiFilter : public Node {
 public:
  // With no `contrasts`, it gives the norm of the Hessian instead of the score.
  FrangiFilter(const ScanVolumes& scan, const std::array<int64_t, 3>& pads,
               std::vector<Vector3> sigmas, bool isDark, std::vector<double> contrasts)
      : pads_(pads),
        sigmas_(std::move(sigmas)),
        isDark_(isDark),
        hasMissing_(isFloating(scan.array()->header().type)),
        contrasts_(std::move(contrasts)) {
    output = scan.array()->header();
    output.type = SampleType::Float;
    derivation.values = Derivation::Values::Blended;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    for (size_t axis = 0; axis < 3; ++axis) {
      if (pads_[axis] == 0) continue;
      box[axis] =
          Range{box[axis].begin - HESSIAN_REACH, box[axis].end + HESSIAN_REACH} + pads_[axis];
    }
    return std::vector(sigmas_.size() + (hasMissing_ ? 1 : 0), box);
  }

  [[nodiscard]] double effort(const Box&) const override {
    return 3 * static_cast<double>(sigmas_.size());
  }

  void run(gpu::Device& device, const Work& work) override {
    const Box& box = work.output.box;
    for (int64_t volume = box[3].begin; volume < box[3].end; ++volume) {
      for (size_t scale = 0; scale < sigmas_.size(); ++scale) {
        VesselArgs args{.in = shapeOf(work.inputs[0].box, volume),
                        .out = shapeOf(box, volume),
                        .isPlanar = pads_[2] == 0,
                        .hasMissing = hasMissing_,
                        .isFirst = scale == 0,
                        .sign = isDark_ ? 1.0F : -1.0F};
        for (size_t i = 0; i < 3; ++i) args.sigmas[i] = static_cast<float>(sigmas_[scale][i]);
        if (!contrasts_.empty()) args.contrast = static_cast<float>(contrasts_[volume]);
        device.launch(
            restoreProgram(), "vesselness",
            gpu::Samples{box[0].size(), box[1].size(), box[2].size()},
            {work.inputs[scale].buffer, work.inputs.back().buffer, work.output.buffer, args});
      }
    }
  }

 private:
  std::array<int64_t, 3> pads_;
  std::vector<Vector3> sigmas_;
  bool isDark_, hasMissing_;
  std::vector<double> contrasts_;
};

// Returns a scale in voxels along each axis.
Vector3 sigmasOf(const Length& scale, const ScanVolumes& scan) {
  const double sigma = worldLengthOf(scale, scan.grid);
  const Vector3 spacings = spacingsOf(scan.grid);
  Vector3 sigmas{};
  bool fits = false;
  for (size_t i = 0; i < scan.axes.size(); ++i) {
    sigmas[i] = sigma / spacings[i];
    fits |= 2 * sigmas[i] <= static_cast<double>(scan.sizes[i]);
  }
  if (const double finest = std::ranges::max(sigmas); finest < kLeastSigma) {
    throw Error("a scale of {}{} is {:.2g} of a voxel, which is too fine; the least is {}",
                scale.amount, scale.unit, finest, kLeastSigma);
  }
  if (!fits) throw Error("a scale of {}{} is over half the image", scale.amount, scale.unit);
  return sigmas;
}

// Lists an axis with `pad` more indices at each end, which mirror it.
std::vector<int64_t> mirroredPlaces(int64_t size, int64_t pad) {
  std::vector<int64_t> places(size + 2 * pad);
  for (int64_t i = 0; i < std::ssize(places); ++i) {
    const int64_t folded = ((i - pad) % (2 * size) + 2 * size) % (2 * size);
    places[i] = std::min(folded, 2 * size - 1 - folded);
  }
  return places;
}

Array smoothedBy(Graph& graph, Array volumes, const Vector3& sigmas) {
  std::vector<AxisFilter> axes;
  for (const Axis& axis : volumes->header().axes) {
    axes.emplace_back(axis.size, gaussianWeights(axes.size() < 3 ? sigmas[axes.size()] : 0));
  }
  return filter(graph, volumes, std::move(axes), {}, SampleType::Float, NonFinite::Filled);
}

}  // namespace

Array vesselness(Graph& graph, Array scan, const VesselnessParams& params) {
  const ScanVolumes volumes(graph, scan, params);
  if (volumes.axes.size() < 2) throw Error("vessels need an image of two or three axes");
  checkUnsheared(volumes.grid);
  std::vector<Vector3> sigmas;
  sigmas.reserve(params.scales.size());
  for (const Length& scale : params.scales) sigmas.push_back(sigmasOf(scale, volumes));
  volumes.beginWork();

  std::array<int64_t, 3> pads{};
  Places places;
  for (size_t i = 0; i < 3; ++i) {
    for (const Vector3& each : sigmas) {
      if (each[i] > 0)
        pads[i] = std::max(pads[i], std::ssize(gaussianWeights(each[i])) / 2 + HESSIAN_REACH);
    }
    places[i] = mirroredPlaces(volumes.sizes[i], pads[i]);
  }
  const Array padded = gather(graph, volumes.array(), std::move(places), SampleType::Float);
  std::vector<Array> inputs;
  inputs.reserve(sigmas.size() + 1);
  for (const Vector3& each : sigmas) inputs.push_back(smoothedBy(graph, padded, each));
  if (isFloating(scan->header().type)) inputs.push_back(padded);

  const auto filtered = [&](std::vector<double> contrasts) {
    return graph.add(
        std::make_shared<FrangiFilter>(volumes, pads, sigmas, params.isDark, std::move(contrasts)),
        inputs);
  };
  std::vector<double> contrasts(volumes.count(), params.contrast.value_or(0));
  if (!params.contrast) {
    contrasts = volumes.reduced(filtered({}), Measure::Max);
    for (double& contrast : contrasts) contrast = contrast > 0 ? contrast / 2 : 1;
  }
  Array scores = filtered(std::move(contrasts));
  if (params.type == SampleType::Double)
    scores = addPointwise(graph, {scores, Expression(scores), {SampleType::Double}});
  return volumes.restore(scores, "vesselness", Derivation::Values::Other);
}

}  // namespace gput::ops
