#include "ops/restore/bias_fit.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace gput {
namespace {

// Two tissues in a ball. It is small enough for each voxel to be both a sample and a node.
struct ShadedBall {
  ShadedBall(const std::array<int64_t, 3>& sizes, double strength)
      : lattice(ops::biasLatticeFor(sizes, {1, 1, 1})),
        values(sizes[0] * sizes[1] * sizes[2]),
        field(values.size()) {
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const auto along = [&](int64_t place, size_t axis) {
        return static_cast<double>(2 * place + 1) / static_cast<double>(sizes[axis]) - 1;
      };
      const double x = along(i % sizes[0], 0);
      const double y = along(i / sizes[0] % sizes[1], 1);
      const double z = along(i / sizes[0] / sizes[1], 2);
      field[i] = std::exp(strength * (x - 0.5 * y + 0.7 * z + 0.5 * x * y));
      if (std::hypot(x, y, z) < 0.9)
        values[i] =
            field[i] * (std::sin(9 * x) + std::sin(8 * y) + std::sin(7 * z) > 0 ? 150 : 100);
    }
  }

  // The range of the log of the fitted field over the true one, in the ball.
  double error() const {
    const std::vector<double> fitted = ops::fitBias(values, lattice, false);
    std::vector<double> errors;
    errors.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] > 0) errors.push_back(std::log(fitted.at(i) / field[i]));
    }
    return std::ranges::max(errors) - std::ranges::min(errors);
  }

  ops::BiasLattice lattice;
  std::vector<double> values;
  std::vector<double> field;
};

TEST(BiasFit, FindsTheShadingOfVolumesAndOfSlicesOnAnyAxis) {
  for (const std::array<int64_t, 3>& sizes :
       {std::array<int64_t, 3>{24, 28, 20}, {48, 40, 1}, {48, 1, 40}, {1, 48, 40}}) {
    EXPECT_LT(ShadedBall(sizes, 0.4).error(), 0.04) << sizes[0] << " " << sizes[1];
    EXPECT_LT(ShadedBall(sizes, 0).error(), 0.001) << sizes[0] << " " << sizes[1];
  }
}

TEST(BiasFit, IgnoresTheUnitsOfValuesAndSpacings) {
  const ShadedBall ball({20, 20, 20}, 0.3);
  const std::vector<double> plain = ops::fitBias(ball.values, ball.lattice, false);
  for (const double unit : {1e-20, 1e20}) {
    std::vector<double> values = ball.values;
    for (double& value : values) value *= unit;
    EXPECT_THAT(ops::fitBias(values, ops::biasLatticeFor({20, 20, 20}, {unit, unit, unit}), false),
                testing::Pointwise(testing::DoubleNear(1e-6), plain));
  }
}

TEST(BiasFit, IgnoresUnusableSamplesAndOutliers) {
  ShadedBall ball({24, 24, 24}, 0.3);
  const std::array strays{std::numeric_limits<double>::quiet_NaN(),
                          std::numeric_limits<double>::infinity(), -500.0, 1e30, 1e-30};
  for (size_t i = 0; i < 50; ++i) ball.values[4000 + 97 * i] = strays[i % strays.size()];
  EXPECT_LT(ball.error(), 0.04);
}

TEST(BiasFit, IsEmptyWithTooFewSamples) {
  const ops::BiasLattice lattice = ops::biasLatticeFor({7, 1, 1}, {1, 1, 1});
  EXPECT_THAT(ops::fitBias(std::vector(7, 1.0), lattice, true), testing::IsEmpty());
}

TEST(BiasLattice, IsBoundedAndKeepsThickSlices) {
  const ops::BiasLattice lattice = ops::biasLatticeFor({512, 512, 20}, {0.5, 0.5, 6});
  EXPECT_LE(lattice[0].count * lattice[1].count * lattice[2].count, 100000);
  EXPECT_EQ(lattice[2].count, 20);
  for (const ops::BiasAxis& axis : lattice)
    EXPECT_LT(axis.first + (axis.count - 1) * axis.step, axis.size);
}

}  // namespace
}  // namespace gput
