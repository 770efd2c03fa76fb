#include "ops/restore/psf.h"

#include <cmath>
#include <numeric>

#include "base/error.h"

namespace gput::ops {
namespace {

// The share of a PSF that may be cut off at each end of an axis.
constexpr double kNegligibleTail = 1e-5;

void scaleToSumOfOne(std::vector<double>& values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= sum;
}

}  // namespace

std::vector<double> gaussianWeights(double sigma) {
  const int64_t radius = std::llround(4 * sigma);
  std::vector<double> weights(2 * radius + 1, 1);
  for (int64_t i = 1; i <= radius; ++i) {
    const double distance = static_cast<double>(i) / sigma;
    weights[radius - i] = weights[radius + i] = std::exp(-distance * distance / 2);
  }
  scaleToSumOfOne(weights);
  return weights;
}

std::vector<double> Psf::profile(size_t axis) const {
  std::vector<double> sums(sizes[axis]);
  for (int64_t i = 0; i < std::ssize(values); ++i) sums[placeOf(i)[axis]] += values[i];
  return sums;
}

void Psf::trim() {
  scaleToSumOfOne(values);
  Box kept;
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> sums = profile(axis);
    Range& range = kept.axes.emplace_back(Range{0, sizes[axis]});
    for (double tail = sums[0]; tail < kNegligibleTail && range.begin < centre[axis];)
      tail += sums[++range.begin];
    for (double tail = sums.back(); tail < kNegligibleTail && range.end - 1 > centre[axis];)
      tail += sums[--range.end - 1];
  }
  crop(kept);
  scaleToSumOfOne(values);
}

void Psf::crop(const Box& kept) {
  std::vector<double> inside;
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const auto [x, y, z] = placeOf(i);
    if (kept[0].contains({x, x + 1}) && kept[1].contains({y, y + 1}) &&
        kept[2].contains({z, z + 1}))
      inside.push_back(values[i]);
  }
  values = std::move(inside);
  for (size_t axis = 0; axis < 3; ++axis) {
    sizes[axis] = kept[axis].size();
    centre[axis] -= kept[axis].begin;
  }
}

Psf gaussianPsf(const std::vector<Length>& sigmas, const Header& header, const ScanVolumes& scan,
                const AxisHints& hints) {
  const std::vector<size_t> space = Axes(header, hints).space;
  const std::vector<size_t>& named = sigmas.size() == space.size() ? space : scan.axes;
  if (sigmas.size() != 1 && sigmas.size() != named.size()) {
    throw Error("the PSF has {} sigmas, but this {} array has {} spatial axes", sigmas.size(),
                header.shapeText(), space.size());
  }
  if (std::ranges::none_of(sigmas, [](const Length& sigma) { return sigma.unit.empty(); }))
    scan.grid.checkForRoundKernel();
  Psf psf{.values = {1}};
  double widest = 0;
  for (size_t i = 0; i < scan.axes.size(); ++i) {
    const size_t place = std::ranges::find(named, scan.axes[i]) - named.begin();
    const Length& given = sigmas[place % sigmas.size()];
    const double sigma = given.amount == 0 ? 0 : given.inSamples(header, scan.axes[i]);
    // A stack of a few slices is thinner than any PSF.
    const auto size = static_cast<double>(scan.sizes[i]);
    if (sigma > std::max(size / 4, std::min(size, 2.0))) {
      throw Error(
          "the PSF is larger than the image: its sigma is {:.3g} voxels on an axis of {}; a sigma "
          "of 0 leaves an axis alone",
          sigma, scan.sizes[i]);
    }
    widest = std::max(widest, sigma);
    const std::vector<double> weights = gaussianWeights(sigma);
    checkPsfSamples(static_cast<double>(weights.size() * psf.values.size()));
    psf.sizes[i] = std::ssize(weights);
    psf.centre[i] = psf.sizes[i] / 2;
    const std::vector<double> others = std::exchange(psf.values, {});
    for (const double weight : weights) {
      for (const double other : others) psf.values.push_back(weight * other);
    }
  }
  if (widest < kLeastSigma) {
    throw Error("the PSF's sigma is {:.2g} of a voxel, which is too fine; the least is {}", widest,
                kLeastSigma);
  }
  return psf;
}

void checkPsfSamples(double count) {
  constexpr double kMostSamples = 1 << 26;
  if (count > kMostSamples)
    throw Error("the PSF has {:.0f} samples, over the limit of {:.0f}", count, kMostSamples);
}

}  // namespace gput::ops
