#include "ops/restore/psf_file.h"

#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include "base/error.h"
#include "ops/convolve/convolution.h"
#include "ops/rearrange/alignment.h"
#include "ops/reduce/collect.h"
#include "ops/restore/bead.h"

namespace gput::ops {
namespace {

// Grids whose spacings agree this closely are the same.
constexpr double kSamePsfSpacing = 0.002;

// Returns the file's axes that go with the first of `scan.axes`, in order.
std::vector<size_t> psfAxesFor(const Aligned& file, const std::vector<size_t>& space,
                               const ScanVolumes& scan) {
  std::vector<size_t> axes;
  for (size_t i = 0; i < file.space.size(); ++i) {
    const bool isLong = file.array->header().axes[file.space[i]].size > 1;
    const bool isInOrder = file.space.size() == space.size();
    if (isInOrder ? std::ranges::count(scan.axes, space[i]) > 0
                  : isLong && axes.size() < scan.axes.size()) {
      axes.push_back(file.space[i]);
    } else if (isLong) {
      throw Error("the PSF ({}) has more axes than the image; take one plane of it with `slice`",
                  file.array->header().shapeText());
    }
  }
  if (axes.empty()) axes.push_back(file.space.at(0));
  return axes;
}

// Returns the size of the scan's voxels in the PSF's, or 1 along an axis where either is unknown.
Vector3 voxelRatios(Graph& graph, const Geometry& own, const Geometry& scan) {
  Vector3 ratios{1, 1, 1};
  bool isUnitCube = true;
  for (size_t i = 0; i < own.header.axes.size(); ++i) {
    if (own.header.axes[i].size == 1 || !own.isSpaced(i) || !scan.isSpaced(i)) continue;
    const double spacing = length(own.toSpace.columns[i]);
    isUnitCube &= std::abs(spacing - 1) < kSpacingLeeway;
    const double ratio = length(scan.toSpace.columns[i]) * scan.unitRatioTo(own) / spacing;
    if (std::abs(ratio - 1) > kSamePsfSpacing) ratios[i] = ratio;
  }
  // ITK and nibabel write that for an array with no grid.
  const auto namesUnit = [](const Axis& axis) { return !axis.unit.empty(); };
  if (ratios == Vector3{1, 1, 1} || !isUnitCube || !own.header.spaceUnits.empty() ||
      std::ranges::any_of(own.header.axes, namesUnit)) {
    return ratios;
  }
  graph.note(
      "the PSF has spacings of 1 and no unit, so it is taken to be on the image's grid; if not, "
      "give it a unit with `geometry --units`");
  return {1, 1, 1};
}

// The middle of an even axis is between two voxels. This takes the one nearer to the centroid.
void centreOnMiddle(Graph& graph, Psf& psf) {
  double farthest = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> sums = psf.profile(axis);
    double moment = 0;
    for (size_t i = 0; i < sums.size(); ++i) moment += static_cast<double>(i) * sums[i];
    const double centroid = moment / std::accumulate(sums.begin(), sums.end(), 0.0);
    const int64_t size = psf.sizes[axis];
    psf.centre[axis] = (centroid < static_cast<double>(size - 1) / 2 - 0.01 ? size - 1 : size) / 2;
    farthest = std::max(farthest, std::abs(centroid - static_cast<double>(psf.centre[axis])));
  }
  if (farthest < 0.45) return;
  graph.note(fmt::format(
      "the PSF's centroid is {:.1f} voxels from its middle voxel, so the result moves by as much",
      farthest));
}

// Catmull-Rom interpolation, which does not widen the PSF.
void resamplePsf(Graph& graph, Psf& psf, const Vector3& ratios) {
  const Header given = makeHeader(SampleType::Double, {psf.sizes.begin(), psf.sizes.end()});
  ConvolveParams params{.edges = {Boundary::Pad}, .work = SampleType::Double};
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto centre = static_cast<double>(psf.centre[axis]);
    const double ratio = ratios[axis];
    const double before = std::round(centre / ratio);
    const double after = std::round((static_cast<double>(psf.sizes[axis] - 1) - centre) / ratio);
    const Sampling sampling{psf.sizes[axis], std::llround(before + after + 1), true,
                            centre - (before + 0.5) * ratio, centre + (after + 0.5) * ratio};
    params.axes.push_back(ratio == 1 ? AxisFilter(sampling.size)
                                     : AxisFilter(Curve("cubic:0,0.5"), 1, sampling, true));
    psf.sizes[axis] = sampling.outputSize;
    psf.centre[axis] = std::llround(before);
  }
  const std::span bytes = std::as_bytes(std::span(psf.values));
  const Array samples = graph.addSamples(given, {bytes.begin(), bytes.end()}, "the PSF");
  const Header output = makeHeader(SampleType::Double, {psf.sizes.begin(), psf.sizes.end()});
  psf.values = collect(graph, convolve(graph, samples, output, params));
}

void dropNegatives(Psf& psf) {
  for (double& value : psf.values) value = std::max(value, 0.0);
  if (std::ranges::max(psf.values) == 0) throw Error("the PSF is empty: no sample is positive");
}

}  // namespace

std::vector<Psf> psfsOf(Graph& graph, Array file, Array image, const ScanVolumes& scan,
                        const AxisHints& hints) {
  const Axes ofImage(image->header(), hints);
  const Aligned aligned = alignTo(graph, file, image, hints);
  const Header& header = aligned.array->header();
  if (aligned.space.empty()) throw Error("the PSF has no spatial axis");
  const std::vector<size_t> axes = psfAxesFor(aligned, ofImage.space, scan);
  const Vector3 ratios = voxelRatios(graph, Geometry(header, axes), scan.grid);
  std::array<int64_t, 3> sizes{1, 1, 1};
  Vector3 extents{1, 1, 1};
  for (size_t i = 0; i < axes.size(); ++i) {
    sizes[i] = header.axes[axes[i]].size;
    extents[i] = std::max(1.0, std::round(static_cast<double>(sizes[i]) / ratios[i]));
  }
  for (size_t i = 0; i < 3; ++i) {
    if (extents[i] <= static_cast<double>(scan.sizes[i])) continue;
    throw Error("the PSF ({:.0f} of the image's voxels) is larger than the image ({}); `crop` it",
                fmt::join(std::span(extents).first(scan.axes.size()), "x"),
                scan.grid.header.shapeText());
  }
  checkPsfSamples(
      std::max(static_cast<double>(header.sampleCount()), extents[0] * extents[1] * extents[2]));

  const Volumes volumes(graph, aligned.array, axes, {sizes.begin(), sizes.end()});
  const int64_t count = volumes.shape().axes[3].size;
  const int64_t channels =
      ofImage.channels.empty() ? 1 : image->header().axes[ofImage.channels[0]].size;
  if (count != 1 && count != channels)
    throw Error("the PSF has {} channels or frames, but the image has {} channel{}", count,
                channels, channels == 1 ? "" : "s");

  const std::vector<double> values = collect(graph, volumes.array());
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw Error("the PSF has NaN or infinite samples; replace them with `calc`");
  std::vector<Psf> psfs;
  for (auto first = values.begin(); first != values.end(); first += volumes.shape().stride(3)) {
    Psf& psf = psfs.emplace_back(Psf{sizes, {}, {first, first + volumes.shape().stride(3)}});
    const std::optional<double> background = isolateBead(psf);
    dropNegatives(psf);
    if (background) {
      graph.note(
          fmt::format("the PSF is taken for a measured bead, so it is centred, and its "
                      "background of {:.3g} is removed",
                      *background));
    } else {
      centreOnMiddle(graph, psf);
    }
    if (ratios != Vector3{1, 1, 1}) {
      resamplePsf(graph, psf, ratios);
      dropNegatives(psf);
      if (psf.values.size() == 1)
        throw Error("by its spacings, the whole PSF is smaller than one of the image's voxels");
    }
    psf.trim();
  }
  return psfs;
}

}  // namespace gput::ops
