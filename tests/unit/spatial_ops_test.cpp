#include <gmock/gmock.h>

#include "base/error.h"
#include "ops/convolve/resample.h"
#include "ops/render/camera.h"
#include "ops/render/transfer_function.h"
#include "ops/reslice/grid.h"
#include "ops/reslice/lattice.h"

namespace gput::ops {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// 10 x 20 x 30 voxels in LPS, with the first at (1, 2, 3).
Header volumeAlong(const std::array<Vector3, 3>& directions) {
  Header header = makeHeader(SampleType::Float, {10, 20, 30});
  header.space = "left-posterior-superior";
  header.spaceDimension = 3;
  header.origin = {1, 2, 3};
  for (size_t i = 0; i < 3; ++i) {
    header.axes[i].direction.assign(directions[i].begin(), directions[i].end());
  }
  return header;
}

Vector3 centreOf(const Geometry& grid) {
  return grid.toLps.ofPoint(0.5 * (grid.sizes() - Vector3{1, 1, 1}));
}

TEST(Resampling, AnExactSpacingKeepsTheCentre) {
  Header header = volumeAlong({{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
  const Length spacing{3, "mm"};
  describeSampling(header, 0, samplingAt(spacing, header, 0, true), spacing);
  EXPECT_EQ(header.axes[0].size, 3);
  EXPECT_THAT(header.axes[0].direction, ElementsAre(3, 0, 0));
  // The centre was at 1 + 4.5, and is now one voxel of 3 mm from the first.
  EXPECT_THAT(header.origin, ElementsAre(2.5, 2, 3));
}

TEST(ResliceGrid, AnUprightOneCoversTheRotatedVolumeAboutItsCentre) {
  const Geometry tilted =
      gridOf(volumeAlong({{{0.8, 0.6, 0}, {-0.6, 0.8, 0}, {0, 0, 2}}}), {0, 1, 2});
  const Geometry grid = upright(tilted);
  // 10 * 0.8 + 20 * 0.6, and 10 * 0.6 + 20 * 0.8.
  EXPECT_THAT(grid.sizes(), ElementsAre(20, 22, 30));
  EXPECT_THAT(centreOf(grid), Pointwise(DoubleNear(1e-9), centreOf(tilted)));
  EXPECT_THAT(grid.toLps.columns[0], Pointwise(DoubleNear(1e-9), Vector3{1, 0, 0}));
}

TEST(Lattice, HeadersRoundedToFloatsStillFallOnVoxels) {
  EXPECT_TRUE(Lattice(AffineMap::translation({2.00001, 0, -3}), {9, 9, 9}, false).isWhole());
  EXPECT_FALSE(Lattice(AffineMap::translation({2.01, 0, -3}), {9, 9, 9}, false).isWhole());
  EXPECT_THROW(Lattice(AffineMap::translation({1e10, 0, 0}), {9, 9, 9}, false), Error);
}

TEST(Lattice, ABoxNeedsTheVoxelsOnEitherSideOfItsCorners) {
  const Lattice lattice({{{{-0.5, 0, 0}, {0.25, 1, 0}, {0, 0, 1}}}, {7.1, 0, 0}}, {9, 9, 9}, false);
  // x runs from 7.1 - 0.5 * 5 = 4.6 to 7.1 - 0.5 * 2 + 0.25 * 4 = 7.1.
  EXPECT_EQ(lattice.samplesAround({{{2, 6}, {0, 5}, {0, 1}}}, 0), (Range{4, 9}));
}

TEST(Camera, LooksFromTheFrontWithTheHeadUpAndFramesTheVolume) {
  const VolumeSpace space(volumeAlong({{{1, 0, 0}, {0, 1, 0}, {0, 0, 2}}}), {0, 1, 2});
  const Camera camera({.size = {100, 120}}, space, space);
  // Facing the patient, the patient's left is on the image's right.
  EXPECT_THAT(camera.frameAt(0),
              ElementsAre(Vector3{0, 1, 0}, Vector3{1, 0, 0}, Vector3{0, 0, -1}));
  EXPECT_DOUBLE_EQ(camera.pixelSize(1), 60.0 / 120);
  EXPECT_DOUBLE_EQ(camera.step(), 0.5);
  EXPECT_THROW(Camera({.up = Vector3{0, 2, 0}}, space, space), UsageError);
}

TEST(TransferFunction, OpacityIsLinearBetweenPointsAndConstantOutsideThem) {
  const Appearance appearance =
      appearanceOf({.opacity = {{100, 0}, {200, 0.5}}, .colours = {{0, Colour{1, 1, 1}}}});
  const auto opacityAt = [&](float value) {
    for (const OpacityPiece& piece : std::span(appearance.opacity, appearance.opacityPieces)) {
      if (value >= piece.from && value < piece.to) {
        return piece.base + piece.slope * (value - piece.anchor);
      }
    }
    return 0.0F;
  };
  EXPECT_FLOAT_EQ(opacityAt(50), 0);
  EXPECT_FLOAT_EQ(opacityAt(150), 0.25F);
  EXPECT_FLOAT_EQ(opacityAt(9000), 0.5F);
}

}  // namespace
}  // namespace gput::ops
