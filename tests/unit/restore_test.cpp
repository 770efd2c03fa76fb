#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "ops/restore/bead.h"
#include "ops/restore/blocks.h"
#include "ops/restore/fft.h"

namespace gput::ops {
namespace {

Psf roundPsf(const std::array<int64_t, 3>& sizes, const std::function<double(double)>& ofSquare) {
  Psf psf{sizes, {sizes[0] / 2, sizes[1] / 2, sizes[2] / 2}};
  psf.values.resize(sizes[0] * sizes[1] * sizes[2]);
  for (int64_t i = 0; i < std::ssize(psf.values); ++i) {
    double square = 0;
    for (size_t axis = 0; axis < 3; ++axis)
      square += std::pow(psf.placeOf(i)[axis] - psf.centre[axis], 2);
    psf.values[i] = ofSquare(square);
  }
  return psf;
}

TEST(Fft, RadicesMultiplyToEveryLengthWithSmallFactors) {
  for (int64_t length = 1; length <= kLongestFft; ++length) {
    int64_t rest = length;
    for (const int64_t prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    const auto radices = fftRadices(length);
    ASSERT_EQ(radices.has_value(), rest == 1) << length;
    if (!radices) continue;
    EXPECT_EQ(std::accumulate(radices->begin(), radices->end(), 1, std::multiplies()), length);
    // They are packed four bits each into an int.
    EXPECT_LE(radices->size(), 7U) << length;
  }
  EXPECT_EQ(fftRadices(216), (std::vector{6, 6, 6}));
}

TEST(DeconvolutionBlocks, HoldEachCoreWithItsHaloAndThePsf) {
  std::array psfs{roundPsf({31, 31, 31}, [](double square) { return std::exp(-square / 18); })};
  psfs[0].trim();
  for (const auto& volume : std::to_array<std::array<int64_t, 3>>(
           {{40, 50, 33}, {512, 512, 128}, {513, 700, 401}, {30'000, 20'000, 2'000}})) {
    const DeconvolutionBlocks blocks(volume, psfs, 20);
    EXPECT_LE(9 * BlockFft::bytesFor(blocks.sizes) / 2, 295 * kMiB);
    for (size_t axis = 0; axis < 3; ++axis) {
      for (int64_t begin = 0; begin < volume[axis]; begin += blocks.core[axis]) {
        const Range data{begin - blocks.halo[axis], begin + blocks.core[axis] + blocks.halo[axis]};
        EXPECT_LE(data.within({0, volume[axis]}).size() + psfs[0].sizes[axis] - 1,
                  blocks.sizes[axis]);
      }
    }
  }
}

TEST(DeconvolutionBlocks, MoreRoundsTakeAWiderHalo) {
  std::array psfs{roundPsf({21, 1, 1}, [](double square) { return std::exp(-square / 8); })};
  psfs[0].trim();
  const DeconvolutionBlocks few({9000, 1, 1}, psfs, 5), many({9000, 1, 1}, psfs, 100);
  EXPECT_GT(many.halo[0], few.halo[0]);
  EXPECT_EQ(many.halo[1], 0);
}

TEST(Bead, ACalculatedPsfIsLeftAsItIs) {
  const std::vector<std::function<double(double)>> shapes{
      [](double square) { return std::exp(-square / 8); },
      [](double square) { return std::exp(-square / 200); },
      [](double square) { return 1 / (1 + square); },
      [](double square) { return std::pow(std::sin(std::sqrt(square + 0.1)), 2) / (square + 0.1); },
      [](double square) { return square < 40 ? 1 : 0; },
      [](double) { return 1; }};
  for (const auto& shape : shapes) {
    for (const int64_t planes : {1, 21}) {
      Psf psf = roundPsf({21, 21, planes}, shape);
      EXPECT_FALSE(isolateBead(psf)) << &shape - shapes.data() << " in " << planes;
    }
  }
}

TEST(Bead, ACamerasOffsetAndASecondBeadAreRemoved) {
  Psf psf = roundPsf({31, 31, 1},
                     [](double square) { return std::round(100 + 900 * std::exp(-square / 4)); });
  psf.values[33] = 400;
  EXPECT_EQ(isolateBead(psf), 100);
  EXPECT_EQ(psf.values[33], 0);
  EXPECT_EQ(psf.values[15 * 31 + 15], 900);
}

}  // namespace
}  // namespace gput::ops
