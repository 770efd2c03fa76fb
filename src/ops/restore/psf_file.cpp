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

// A PSF that is meant for an FFT has its peak at the first voxel, and wraps round.
void unwrapCorners(Graph& graph, Psf& psf) {
  if (std::ranges::max_element(psf.values) != psf.values.begin()) return;
  bool wraps = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> sums = psf.profile(axis);
    wraps |= sums.size() > 3 && sums.back() > 2 * sums[sums.size() / 2];
  }
  if (!wraps) return;
  int64_t stride = 1;
  for (const int64_t size : psf.sizes) {
    for (auto run = psf.values.begin(); run != psf.values.end(); run += stride * size)
      std::rotate(run, run + stride * (size - size / 2), run + stride * size);
    stride *= size;
  }
  graph.note("the PSF's peak is in its corners, so it is moved to the middle");
}

// The point lies on the middle voxel: on an even axis, that of the two which is nearer the
// centroid. But a PSF that lies wholly to one side has only been cropped carelessly.
void findCentre(Graph& graph, Psf& psf) {
  std::array<int64_t, 3> centroids{};
  double farthest = 0;
  bool isAside = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> sums = psf.profile(axis);
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    double centroid = 0, square = 0;
    for (size_t i = 0; i < sums.size(); ++i) {
      centroid += static_cast<double>(i) * sums[i] / total;
      square += static_cast<double>(i * i) * sums[i] / total;
    }
    const int64_t size = psf.sizes[axis];
    psf.centre[axis] = (centroid < static_cast<double>(size - 1) / 2 - 0.01 ? size - 1 : size) / 2;
    centroids[axis] = std::llround(centroid);
    const double distance = std::abs(centroid - static_cast<double>(psf.centre[axis]));
    farthest = std::max(farthest, distance);
    isAside |= distance > 2.5 && distance * distance > 6 * (square - centroid * centroid);
  }
  if (isAside) {
    psf.centre = centroids;
    graph.note("the PSF lies far from the middle of its file, so it is centred");
  } else if (farthest > 0.45) {
    graph.note(
        fmt::format("the PSF's centroid is {:.1f} voxels from its middle voxel, which moves the "
                    "result by as much; if it should not, crop the PSF evenly about its peak",
                    farthest));
  }
}

// Returns the size of a PSF in the scan's voxels.
Vector3 extentsOf(const Psf& psf, const Vector3& ratios) {
  Vector3 extents;
  for (size_t i = 0; i < 3; ++i)
    extents[i] = std::max(1.0, std::round(static_cast<double>(psf.sizes[i]) / ratios[i]));
  return extents;
}

void checkFits(const Vector3& extents, const ScanVolumes& scan) {
  for (size_t i = 0; i < 3; ++i) {
    if (extents[i] <= static_cast<double>(scan.sizes[i])) continue;
    throw Error("the PSF ({:.0f} of the image's voxels) is larger than the image ({}); `crop` it",
                fmt::join(std::span(extents).first(scan.axes.size()), "x"),
                scan.grid.header.shapeText());
  }
  checkPsfSamples(extents[0] * extents[1] * extents[2]);
}

// Neither kernel widens the PSF. The windowed sinc is the sharper, but would ring on a coarse one.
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
    params.axes.push_back(
        ratio == 1 ? AxisFilter(sampling.size)
                   : AxisFilter(Curve(ratio > 1 ? "hann:1,4" : "cubic:0,0.5"), 1, sampling, true));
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
  const std::array sizes = sizesAlong(header, axes);
  checkPsfSamples(static_cast<double>(header.sampleCount()));

  const Volumes volumes = asThreeAxes(graph, aligned.array, axes);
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
    unwrapCorners(graph, psf);
    const std::optional<double> background = isolateBead(psf);
    dropNegatives(psf);
    if (background) {
      graph.note(
          fmt::format("the PSF is taken for a measured bead, so it is centred, and its "
                      "background of {:.3g} is removed",
                      *background));
      psf.trim();
    } else {
      findCentre(graph, psf);
    }
    checkFits(extentsOf(psf, ratios), scan);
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
