#include "ops/restore/noise_estimate.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace gput {
namespace {

using NoiseSizes = std::array<int64_t, 3>;

// Box-Muller, since std::normal_distribution differs between libraries.
double standardNormalOf(std::mt19937& random) {
  const auto uniform = [&] { return (static_cast<double>(random()) + 0.5) / 0x1p32; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// Of a cube whose values are a function of x, the distance from the centre and a normal deviate.
ops::Noise noiseOfCube(const std::function<double(double, double, double)>& valueAt) {
  constexpr int kNoiseSide = 48;
  std::mt19937 random(1);
  std::vector<double> values(size_t{kNoiseSide} * kNoiseSide * kNoiseSide);
  for (int i = 0; i < kNoiseSide * kNoiseSide * kNoiseSide; ++i) {
    const int x = i % kNoiseSide, y = i / kNoiseSide % kNoiseSide, z = i / kNoiseSide / kNoiseSide;
    values[i] = valueAt(x, std::hypot(x - 23.3, y - 23.6, z - 23.1), standardNormalOf(random));
  }
  const NoiseSizes sizes{kNoiseSide, kNoiseSide, kNoiseSide};
  return ops::estimateNoise(values, sizes, ops::noiseBlockFor(sizes, false));
}

void expectSigmaThroughout(const ops::Noise& noise, double sigma) {
  ASSERT_FALSE(noise.levels.empty());
  EXPECT_LE(noise.levels.size(), ops::kMostNoiseLevels);
  for (const ops::NoiseLevel& level : noise.levels)
    EXPECT_NEAR(std::sqrt(level.variance) / sigma, 1, 0.2) << level.mean;
}

TEST(NoiseEstimate, BlocksFitTheVolume) {
  EXPECT_EQ(ops::noiseBlockFor({99, 99, 99}, false), (NoiseSizes{4, 4, 4}));
  EXPECT_EQ(ops::noiseBlockFor({99, 99, 99}, true), (NoiseSizes{8, 8, 1}));
  EXPECT_EQ(ops::noiseBlockFor({99, 99, 3}, false), (NoiseSizes{8, 4, 2}));
  EXPECT_EQ(ops::noiseBlockFor({1, 99, 1}, true), (NoiseSizes{1, 64, 1}));
  EXPECT_EQ(ops::noiseBlockFor({1, 1, 1}, false), (NoiseSizes{1, 1, 1}));
  EXPECT_TRUE(ops::estimateNoise(std::array{7.0}, {1, 1, 1}, {1, 1, 1}).levels.empty());
}

TEST(NoiseEstimate, FindsWhiteNoiseAtAnyScale) {
  for (const double scale : {1e-20, 1.0, 1e20}) {
    expectSigmaThroughout(noiseOfCube([&](double x, double, double normal) {
                            return scale * (x - 900 + 5 * normal);
                          }),
                          5 * scale);
  }
}

TEST(NoiseEstimate, FollowsAVarianceThatGrowsWithTheMean) {
  const ops::Noise noise = noiseOfCube([](double x, double, double normal) {
    const double mean = 20 + 40 * std::floor(x / 8);
    return mean + std::sqrt(mean) * normal;
  });
  ASSERT_GE(noise.levels.size(), 6U);
  for (const ops::NoiseLevel& level : noise.levels)
    EXPECT_NEAR(std::sqrt(level.variance / level.mean), 1, 0.2) << level.mean;
}

TEST(NoiseEstimate, IgnoresNanAndOutliers) {
  std::mt19937 random(2);
  const ops::Noise noise = noiseOfCube([&](double, double, double normal) {
    const auto lot = random() % 10000;
    if (lot == 0) return 1e30;
    return lot < 300 ? std::numeric_limits<double>::quiet_NaN() : 3 * normal;
  });
  expectSigmaThroughout(noise, 3);
}

TEST(NoiseEstimate, FindsNoiseInsideAMask) {
  const ops::Noise noise = noiseOfCube(
      [](double, double radius, double normal) { return radius < 14 ? 100 + 5 * normal : 0; });
  ASSERT_GE(noise.levels.size(), 2U);
  EXPECT_EQ(noise.levels.front().variance, 0);
  EXPECT_NEAR(std::sqrt(noise.levels.back().variance), 5, 1);
}

TEST(NoiseEstimate, FindsNoneInPhantoms) {
  EXPECT_TRUE(noiseOfCube([](double, double, double) { return 3; }).levels.empty());
  EXPECT_TRUE(noiseOfCube([](double x, double, double) { return 0.1 * x; }).levels.empty());
  EXPECT_TRUE(noiseOfCube([](double, double r, double) { return r < 15 ? 9 : 0; }).levels.empty());
  EXPECT_TRUE(
      noiseOfCube([](double, double r, double) { return std::exp(-r * r / 200); }).levels.empty());
}

TEST(NoiseEstimate, FindsTheRicianSigmaWithOrWithoutTissue) {
  for (const double tissue : {0.0, 100.0}) {
    std::mt19937 random(3);
    const ops::Noise noise = noiseOfCube([&](double, double radius, double normal) {
      return std::hypot((radius < 18 ? tissue : 0) + 10 * normal, 10 * standardNormalOf(random));
    });
    EXPECT_NEAR(noise.ricianSigma, 10, 1) << tissue;
  }
}

}  // namespace
}  // namespace gput
