#include <gmock/gmock.h>

#include <random>
#include <set>

#include "app/batch/file_name.h"
#include "cmds/reports/label_file_names.h"
#include "ops/surface/cube_cases.h"
#include "ops/surface/diameter.h"

namespace gput {
namespace {

TEST(CubeCases, EachCrossedEdgeHasTrianglesAndNoSideIsUsedTwiceOneWay) {
  for (unsigned code = 0; code < 256; ++code) {
    unsigned crossed = 0;
    for (unsigned edge = 0; edge < 12; ++edge) {
      const unsigned axis = edge / 4;
      const unsigned low = (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
      crossed |= ((code >> low ^ code >> (low + (1 << axis))) & 1) << edge;
    }
    unsigned used = 0;
    std::set<std::pair<int, int>> sides;
    for (const ops::EdgeTriangle& triangle : ops::cubeCases()[code].triangles) {
      for (size_t i = 0; i < 3; ++i) {
        used |= 1 << triangle[i];
        EXPECT_TRUE(sides.emplace(triangle[i], triangle[(i + 1) % 3]).second) << code;
      }
    }
    EXPECT_EQ(used, crossed) << code;
    EXPECT_EQ(ops::cubeCases()[code].edges, crossed) << code;
  }
}

TEST(Diameter, IsThatOfAllPairsThoughMostVoxelsAreDropped) {
  const Vector3 spacings{0.7, 1, 2.5};
  const std::array<Range, 3> box{{{0, 60}, {0, 50}, {0, 20}}};
  for (const unsigned rarity : {30U, 90U, 500U}) {
    for (const double radius : {8.0, 20.0, 99.0}) {
      std::mt19937 random(rarity);
      ops::Diameter diameter;
      std::vector<Vector3> points;
      for (int32_t i = 0; i < 60 * 50 * 20; ++i) {
        const ops::Diameter::Voxel voxel{i % 60, i / 60 % 50, i / 3000};
        const Vector3 point{voxel[0] * spacings[0], voxel[1] * spacings[1], voxel[2] * spacings[2]};
        if (length(point - Vector3{20, 25, 24}) > radius ||
            random() % (radius > 50 ? 4 * rarity : rarity) != 0)
          continue;
        diameter.add(voxel, {spacings, box});
        points.push_back(point);
      }
      double most = 0;
      for (size_t i = 0; i < points.size(); ++i) {
        for (size_t j = 0; j < i; ++j) most = std::max(most, length(points[i] - points[j]));
      }
      EXPECT_NEAR(diameter.length({spacings, box}), most, 1e-9) << rarity << " " << radius;
    }
  }
}

TEST(LabelFileNames, AreDistinctEvenWhereOneImitatesAnother) {
  cmds::LabelFileNames names;
  EXPECT_EQ(names.next(0, 1, "a 3").name, "a_3");
  EXPECT_EQ(names.next(0, 2, "A").name, "A");
  EXPECT_EQ(names.next(0, 3, "a").name, "a_3_3");
  EXPECT_EQ(names.next(0, -4, "/").name, "label_-4");
  EXPECT_EQ(names.next(1, 2, "b").label, "2_layer1");
}

TEST(FileName, HasLabelFieldsOnlyForDocumentsAndNeverInsideAStem) {
  EXPECT_EQ(app::FileName("{name}{frame}.png", "a.nii", 0).path(3, 20), "{name}03.png");
  const app::FileName document("{stem}/{frame}-{name}-{label}.stl", "{name}.nii", 0, true);
  EXPECT_EQ(document.ofDocument({"0", "7", "{label}"}).path(), "{name}/0-{label}-7.stl");
}

}  // namespace
}  // namespace gput
