#include "array/geometry/geometry.h"

#include <gtest/gtest.h>

#include "array/geometry/length.h"
#include "base/error.h"

namespace gput {
namespace {

using Directions = std::vector<std::vector<double>>;

const Directions kStraight{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}};

// Of 11 samples on each axis.
Header orientedGrid(const Directions& directions, std::vector<double> origin = {10, 20, 30},
                    const char* space = "left-posterior-superior") {
  Header header = makeHeader(SampleType::UChar, std::vector<int64_t>(directions.size(), 11));
  for (size_t i = 0; i < directions.size(); ++i) header.axes[i].direction = directions[i];
  header.space = space;
  header.spaceDimension = 3;
  header.origin = std::move(origin);
  return header;
}

TEST(Geometry, EveryAnatomicalSpaceBecomesLps) {
  for (const auto& [space, point] : {std::pair{"left-posterior-superior", Vector3{11, 22, 33}},
                                     {"right-anterior-superior", {-11, -22, 33}},
                                     {"left-anterior-superior", {11, -22, 33}}}) {
    const Geometry grid(orientedGrid(kStraight, {10, 20, 30}, space));
    EXPECT_EQ(grid.toLps.ofPoint({1, 1, 1}), point) << space;
    EXPECT_EQ(grid.unit, "mm");
  }
}

TEST(Geometry, AxesWithoutDirectionsRunAlongTheWorld) {
  const struct {
    Axis axis;
    double first, second;
  } rows[] = {
      {{.size = 5}, 0, 1},
      {{.size = 5, .spacing = -2}, 0, -2},
      {{.size = 5, .min = 10, .max = 30, .centering = Centering::Cell}, 12, 16},
      {{.size = 5, .min = 10, .max = 30, .centering = Centering::Node}, 10, 15},
      {{.size = 5, .min = 30, .max = 10, .centering = Centering::Cell}, 28, 24},
  };
  for (const auto& [axis, first, second] : rows) {
    const Geometry grid(Header{.axes = {axis}});
    EXPECT_FALSE(grid.isOriented());
    EXPECT_EQ(grid.toLps.ofPoint({0, 0, 0})[0], first);
    EXPECT_EQ(grid.toLps.ofPoint({1, 0, 0})[0], second);
  }
}

TEST(Geometry, LengthsTakeTheUnitOfTheFirstAxis) {
  const Header header{.axes = {{.size = 5, .spacing = 500, .unit = "microns"},
                               {.size = 5, .spacing = 2, .unit = "mm"}}};
  EXPECT_EQ(Geometry(header).unit, "um");
  EXPECT_EQ(Geometry(header).voxelVolume(), 500 * 2000);
  EXPECT_EQ(Geometry(orientedGrid(kStraight)).unitRatioTo(Geometry(header)), 1000);
  EXPECT_DOUBLE_EQ(parseLength("1.5mm").inSamples(header, 0), 3);
  EXPECT_DOUBLE_EQ(parseLength("1cm").inSamples(header, 1), 5);
  EXPECT_DOUBLE_EQ(parseLength("7").inSamples(header, 1), 7);
}

TEST(Geometry, ShearKeepsTheVolumeOfAVoxel) {
  const Geometry tilted(orientedGrid({{1, 0, 0}, {0, 2, 0}, {0, 1, 3}}));
  const Geometry turned(orientedGrid({{3, 4, 0}, {-4, 3, 0}, {0, 0, -2}}));
  EXPECT_TRUE(tilted.isSheared());
  EXPECT_FALSE(turned.isSheared());
  EXPECT_EQ(tilted.voxelVolume(), 6);
  EXPECT_EQ(turned.voxelVolume(), 50);
  EXPECT_THROW(Geometry(orientedGrid({{1, 0, 0}, {0, 2, 0}, {1, 1, 0}})).checkInvertible(), Error);
}

TEST(Geometry, AxesMatchByTheirDirectionsInTheWorld) {
  const Geometry model(orientedGrid(kStraight));
  const Geometry sagittal(
      orientedGrid({{0, 1, 0}, {0, 0, 5}, {-1, 0, 0}}, {0, 0, 0}, "right-anterior-superior"));
  EXPECT_TRUE(sagittal.matchAxes(model) ==
              (std::vector<AxisMatch>{{2, false}, {0, true}, {1, false}}));
  EXPECT_FALSE(Geometry(orientedGrid({{3, 4, 0}, {-4, 3, 0}, {0, 0, 1}})).matchAxes(model));
}

TEST(Geometry, GridsCoincideToAHundredthOfAVoxelAtEverySample) {
  const std::pair<Header, bool> rows[] = {
      {orientedGrid(kStraight, {10.009, 20, 30}), true},
      {orientedGrid(kStraight, {10.011, 20, 30}), false},
      {orientedGrid(kStraight, {}), true},
      {orientedGrid({{1.0009, 0, 0}, {0, 2, 0}, {0, 0, 3}}), true},
      {orientedGrid({{1.0011, 0, 0}, {0, 2, 0}, {0, 0, 3}}), false},
      {orientedGrid(kStraight, {10, 20, 30}, "right-anterior-superior"), false},
      {orientedGrid({{-1, 0, 0}, {0, -2, 0}, {0, 0, 3}}, {-10, -20, 30}, "right-anterior-superior"),
       true},
      {makeHeader(SampleType::Float, {11, 11, 11}), true},
      {makeHeader(SampleType::Float, {11, 11, 12}), false},
  };
  const Geometry model(orientedGrid(kStraight));
  for (const auto& row : rows) {
    EXPECT_EQ(Geometry(row.first).coincidesWith(model), row.second) << "row " << &row - rows;
  }
}

}  // namespace
}  // namespace gput
