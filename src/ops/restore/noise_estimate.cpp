// Noise is estimated in the manner of Ponomarenko, from the DCT of small blocks. The blocks are
// binned by their means. In each bin, those with the least energy at low frequencies hold the least
// signal, and their energy at high frequencies is the variance. The choice does not bias the
// measure, since the coefficients of white noise are independent. The bin with the flattest
// spectrum shows what the noise looks like: bins with a steeper one hold texture, and are bounded
// by the others, or hold only edges, and are left out. Correlated noise is weak at high
// frequencies, so one bounded factor, from the ratio of middle to high energy, raises all bins.

#include "ops/restore/noise_estimate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <numbers>

#include "ops/restore/block_bands.h"
#include "ops/restore/noise_map.h"

namespace gput::ops {
namespace {

constexpr int64_t kNoiseBlockSamples = 64;
constexpr int64_t kFewestNoiseBlockSamples = 16;
constexpr size_t kFewestBinBlocks = 32;
constexpr size_t kFewestQuietBlocks = 8;
constexpr double kQuietShare = 0.1;
constexpr double kMostCorrelationGain = 16;

// Limits on ratios of one band's energy to another's, which are 1 for white noise.
constexpr double kMostNoiseLowToHigh = 300;
constexpr double kMostNoiseHighToMiddle = 5;

// Of values that texture can only raise, the lower quartile is nearer the truth than the median.
double lowerQuartileOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 4];
}

// The average of the blocks with the least low energy, without those that hold an outlier.
BlockBands quietBandsOf(std::vector<BlockBands>& bin) {
  // A few partly flat blocks are the rim of a mask. Many are coarse rounding or low counts.
  const auto partlyFlat = std::ranges::count_if(bin, &BlockBands::isPartlyFlat);
  if (4 * partlyFlat < 3 * std::ssize(bin))
    std::erase_if(bin, std::mem_fn(&BlockBands::isPartlyFlat));
  const auto share = static_cast<size_t>(kQuietShare * static_cast<double>(bin.size()));
  const size_t count = std::min(bin.size(), std::max(kFewestQuietBlocks, share));
  std::ranges::stable_sort(bin, {}, &BlockBands::low);
  const auto quiet = std::span(bin).first(count);
  std::ranges::stable_sort(quiet, {}, &BlockBands::high);
  BlockBands sum;
  double used = 0;
  for (const BlockBands& own : quiet) {
    if (own.high > 3 * quiet[count / 2].high) break;
    sum = {sum.mean + own.mean, sum.low + own.low, sum.middle + own.middle, sum.high + own.high};
    ++used;
  }
  return {sum.mean / used, sum.low / used, sum.middle / used, sum.high / used};
}

// Bins are of equal width, but grow until they have enough blocks. A bin gives a flat level if it
// is mostly flat and has no noise, and none if it is mostly edges without noise.
std::vector<BlockBands> quietBandsByMean(std::vector<BlockBands> blocks) {
  std::ranges::stable_sort(blocks, {}, &BlockBands::mean);
  std::vector<double> means, highs;
  means.reserve(blocks.size());
  highs.reserve(blocks.size());
  for (const BlockBands& own : blocks) {
    if (own.isFlat() || own.isCleanEdge()) continue;
    means.push_back(own.mean);
    highs.push_back(own.high);
  }
  if (means.empty()) return {};
  const size_t tail = std::min(means.size() / 8, kFewestBinBlocks + means.size() / 1000);
  // Narrower bins would sort the blocks by their noise, and not by their signal.
  const double width =
      std::max(std::sqrt(lowerQuartileOf(highs)),
               (means[means.size() - 1 - tail] - means[tail]) / (kMostNoiseLevels - 2));
  std::vector<BlockBands> bins, noisy;
  bins.reserve(kMostNoiseLevels);
  noisy.reserve(means.size());
  for (size_t begin = 0, end = 0; begin < blocks.size(); begin = end) {
    const double limit = std::max(blocks[begin].mean, means[tail]) + width;
    size_t flats = 0, edges = 0;
    noisy.clear();
    for (; end < blocks.size(); ++end) {
      const BlockBands& own = blocks[end];
      if (own.mean > limit && end - begin >= kFewestBinBlocks && own.mean > blocks[end - 1].mean &&
          blocks.size() - end >= kFewestBinBlocks && bins.size() + 1 < kMostNoiseLevels)
        break;
      if (own.isFlat())
        ++flats;
      else if (own.isCleanEdge())
        ++edges;
      else
        noisy.push_back(own);
    }
    if (noisy.size() > edges && noisy.size() >= std::min(kFewestQuietBlocks, blocks.size() / 2))
      bins.push_back(quietBandsOf(noisy));
    else if (2 * flats > end - begin)
      bins.push_back({blocks[(begin + end) / 2].mean});
  }
  return bins;
}

// Removes the bins of edges and marks those of texture, by how much steeper their spectra are than
// the flattest.
void judgeNoiseBins(std::vector<BlockBands>& bins) {
  std::erase_if(bins, [](const BlockBands& bin) {
    return bin.low > kMostNoiseLowToHigh * bin.high ||
           bin.high > kMostNoiseHighToMiddle * bin.middle;
  });
  double low = kMostNoiseLowToHigh, middle = kMostNoiseLowToHigh;
  for (const BlockBands& bin : bins) {
    if (bin.isFlat()) continue;
    low = std::min(low, std::max(1.0, bin.low / bin.high));
    middle = std::min(middle, std::max(1.0, bin.middle / bin.high));
  }
  const auto isLowOver = [&](const BlockBands& bin, double times) {
    return bin.low > times * low * bin.high;
  };
  const auto isMiddleOver = [&](const BlockBands& bin, double times) {
    return bin.middle > times * middle * bin.high;
  };
  std::erase_if(bins, [&](const BlockBands& bin) {
    return isMiddleOver(bin, isLowOver(bin, 6) ? 1.4 : 2.5);
  });
  for (BlockBands& bin : bins) bin.isTextured = isLowOver(bin, 1.5) || isMiddleOver(bin, 1.3);
}

// The variance of noise grows about linearly with the mean at most, and seldom falls by half.
void boundTexturedBins(std::vector<BlockBands>& bins) {
  double greatest = 0;
  size_t brightest = 0;
  for (size_t i = 0; i < bins.size(); ++i) {
    if (bins[i].isTextured || bins[i].isFlat()) continue;
    greatest = std::max(greatest, bins[i].high);
    brightest = i;
  }
  for (size_t i = 0; i < bins.size(); ++i) {
    BlockBands& bin = bins[i];
    if (!bin.isTextured) continue;
    if (i < brightest) bin.high = std::min(bin.high, 2 * greatest);
    if (i < 2 || bins[i - 1].isFlat()) continue;
    const BlockBands &first = bins[0], &last = bins[i - 1];
    const double slope = std::max(0.0, last.high - first.high) / (last.mean - first.mean);
    bin.high = std::min(bin.high, 1.2 * (last.high + slope * (bin.mean - last.mean)));
  }
}

// The variance of correlated noise lies beyond its middle energy, since the low energy is greater.
double correlationGainOf(const std::vector<BlockBands>& bins) {
  std::vector<double> ratios;
  ratios.reserve(bins.size());
  for (const BlockBands& bin : bins) {
    if (!bin.isFlat()) ratios.push_back(bin.middle / bin.high);
  }
  return std::clamp(std::pow(lowerQuartileOf(ratios), 1.2), 1.0, kMostCorrelationGain);
}

// A magnitude has about the variance of the complex noise where it is bright, and less where dark.
double ricianSigmaOf(const std::vector<BlockBands>& bins) {
  constexpr double kRayleighVariance = 2 - std::numbers::pi / 2;
  std::vector<double> plain, textured, dark;
  for (const BlockBands& bin : bins) {
    if (bin.isFlat()) continue;
    const double square = bin.mean * bin.mean / bin.high;
    if (square > 9)
      (bin.isTextured ? textured : plain).push_back(bin.high / (1 - 0.6 / square));
    else
      dark.push_back(bin.high / kRayleighVariance);
  }
  if (!plain.empty()) return std::sqrt(lowerQuartileOf(plain));
  return std::sqrt(lowerQuartileOf(textured.empty() ? dark : textured));
}

}  // namespace

std::array<int64_t, 3> noiseBlockFor(const std::array<int64_t, 3>& volume, bool isPlanar) {
  std::array<int64_t, 3> block{1, 1, 1};
  for (int64_t side = 2; side <= kNoiseBlockSamples; side *= 2) {
    for (size_t axis = 0; axis < (isPlanar ? 2 : 3); ++axis) {
      if (side <= volume[axis] && block[0] * block[1] * block[2] < kNoiseBlockSamples)
        block[axis] = side;
    }
  }
  return block;
}

Noise estimateNoise(std::span<const double> mosaic, const std::array<int64_t, 3>& sizes,
                    const std::array<int64_t, 3>& block) {
  if (block[0] * block[1] * block[2] < kFewestNoiseBlockSamples) return {};
  const std::vector<BlockBands> blocks = bandsOfMosaic(mosaic, sizes, block);
  std::vector<BlockBands> bins = quietBandsByMean(blocks);
  judgeNoiseBins(bins);
  if (std::ranges::all_of(bins, &BlockBands::isFlat)) return {};
  const double gain = correlationGainOf(bins);
  boundTexturedBins(bins);

  Noise noise;
  mapNoise(noise, blocks, bins, {sizes[0] / block[0], sizes[1] / block[1], sizes[2] / block[2]});
  noise.levels.reserve(bins.size());
  for (BlockBands& bin : bins) {
    bin.high *= gain;
    if (noise.levels.empty() || bin.mean > noise.levels.back().mean)
      noise.levels.push_back({bin.mean, bin.high});
  }
  noise.ricianSigma = ricianSigmaOf(bins);
  return noise;
}

}  // namespace gput::ops
