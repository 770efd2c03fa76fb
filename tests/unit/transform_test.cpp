#include "ops/reslice/transform.h"

#include <gmock/gmock.h>

#include "array/geometry/geometry.h"
#include "cmds/parsing/itk_transform.h"

namespace gput {
namespace {

TEST(ItkText, KeepsEveryDigit) {
  const AffineMap solid{{{{1.0 / 3, 0.1, -1e-17}, {0.2, 7.0 / 9, 0.3}, {-0.4, 0.5, 1.1}}},
                        {1e5 / 7, -2.0 / 3, 0.1 + 0.2}};
  EXPECT_EQ(cmds::parseItkText(cmds::itkText(solid, 3)), solid);
  const AffineMap flat{{{{1.0 / 3, 0.25, 0}, {-0.5, 2, 0}, {0, 0, 1}}}, {3, -4, 0}};
  EXPECT_EQ(cmds::parseItkText(cmds::itkText(flat, 2)), flat);
  EXPECT_THAT(cmds::itkText(flat, 2),
              testing::EndsWith("Transform: AffineTransform_double_2_2\nParameters: "
                                "0.3333333333333333 -0.5 0.25 2 3 -4\nFixedParameters: 0 0\n"));
}

TEST(DisplacementHeader, IsInLpsAndMillimetres) {
  Header scan = makeHeader(SampleType::Short, {4, 5, 6});
  scan.space = "right-anterior-superior";
  scan.spaceDimension = 3;
  scan.spaceUnits.assign(3, "um");
  scan.origin = {1000, 2000, 3000};
  for (size_t i = 0; i < 3; ++i) (scan.axes[i].direction = {0, 0, 0})[i] = 500;
  const Geometry grid(scan);
  const Header field = ops::displacementHeader(grid, ops::millimetresPerUnit(grid, grid));
  EXPECT_EQ(field.shapeText(), "4x5x6x3");
  EXPECT_EQ(field.space, "left-posterior-superior");
  EXPECT_EQ(field.origin, (std::vector{-1.0, -2.0, 3.0}));
  EXPECT_EQ(field.axes[1].direction, (std::vector{0.0, -0.5, 0.0}));
}

TEST(DisplacementHeader, HasTwoComponentsOnlyInThePlaneOfXAndY) {
  Header picture = makeHeader(SampleType::UChar, {5, 6});
  EXPECT_EQ(ops::displacementHeader(Geometry(picture), 1).shapeText(), "5x6x2");
  picture.spaceDimension = 3;
  picture.axes[0].direction = {0, 1, 0};
  picture.axes[1].direction = {0, 0, 1};
  EXPECT_EQ(ops::displacementHeader(Geometry(picture), 1).shapeText(), "5x6x1x3");
}

}  // namespace
}  // namespace gput
