#include <gmock/gmock.h>

#include "live_graph.h"
#include "ops/reduce/collect.h"
#include "ops/register/ascent.h"
#include "ops/register/linear_stage.h"
#include "ops/register/world_field.h"

namespace gput::ops {
namespace {

// A smooth pattern between 0 and 1.
double ripples(const Vector3& at) {
  return 0.5 + 0.25 * std::sin(0.9 * at[0] + 0.3 * at[2]) +
         0.2 * std::cos(0.8 * at[1] - 0.5 * at[2]);
}

std::vector<Vector3> voxelsOf(const Sizes3& sizes) {
  std::vector<Vector3> voxels;
  for (int z = 0; z < sizes[2]; ++z) {
    for (int y = 0; y < sizes[1]; ++y) {
      for (int x = 0; x < sizes[0]; ++x) voxels.push_back({1.0 * x, 1.0 * y, 1.0 * z});
    }
  }
  return voxels;
}

// The pattern on a grid of unit voxels, after `move`. One corner is missing.
PlacedVolume rippled(Graph& graph, const Sizes3& sizes, const Vector3& move = {}) {
  std::vector<float> samples;
  for (const Vector3& at : voxelsOf(sizes))
    samples.push_back(static_cast<float>(ripples(at - move)));
  samples[0] = NAN;
  const auto bytes = std::as_bytes(std::span(samples));
  return {graph.addSamples(makeHeader(SampleType::Float, {sizes.begin(), sizes.end()}),
                           {bytes.begin(), bytes.end()}, "ripples"),
          {sizes}};
}

TEST(Registration, TheLogarithmIsTheLibrarysToTenPlaces) {
  for (const double value : {1e-9, 0.05, 0.7071, 0.7072, 1.0, 1.4142, 3.0, 4096.5, 1e12}) {
    EXPECT_NEAR(portableLog(value), std::log(value), 1e-10) << value;
  }
}

TEST(Registration, ACayleyRotationTurnsByTwiceTheArctangent) {
  const Vector3 axis = unit({1, -2, 3});
  const Vector3 turned = cayleyRotation(std::tan(0.35) * axis).ofVector({4, 5, 6});
  EXPECT_THAT(turned,
              testing::Pointwise(testing::DoubleNear(1e-12), rotated({4, 5, 6}, axis, 0.7)));
}

TEST(Registration, AnAscentFollowsANarrowRidge) {
  Ascent ascent(1e-4, 0);
  for (int i = 0; i < 40 && !ascent.isDone(); ++i) {
    const double across = ascent.next()[0] - ascent.next()[1];
    const double along = ascent.next()[0] + ascent.next()[1] - 6;
    ascent.report(-across * across - 0.002 * along * along,
                  {-2 * across - 0.004 * along, 2 * across - 0.004 * along});
  }
  EXPECT_TRUE(ascent.isDone());
  EXPECT_NEAR(ascent.best()[0], 3, 0.01);
  EXPECT_NEAR(ascent.best()[1], 3, 0.01);
}

TEST(Registration, ThickSlicesAreCoarsenedLast) {
  const PlacedGrid grid{{200, 100, 20}, AffineMap::scaling({1, 1, 5})};
  EXPECT_EQ(grid.coarsened(2).sizes, (Sizes3{100, 50, 20}));
  EXPECT_EQ(grid.coarsened(10).sizes, (Sizes3{20, 10, 10}));
  EXPECT_EQ(grid.coarsened(10).toWorld.shift, (Vector3{4.5, 4.5, 2.5}));
  EXPECT_EQ(deformationLevels(grid, grid).back().sizes, (Sizes3{200, 100, 40}));
}

// Oclgrind runs these two, since a whole registration would take it minutes.
TEST(RegistrationKernels, MutualInformationLeadsToAKnownShift) {
  LiveGraph graph;
  const Vector3 move{0.4, -0.3, 0.2};
  const auto scatter = [](int64_t) {
    std::vector<Vector3> points = voxelsOf({8, 8, 4});
    for (Vector3& point : points) point = point + Vector3{1.2, 1.3, 1.1};
    return points;
  };
  const LinearLevel level{
      rippled(graph, {11, 11, 7}), rippled(graph, {11, 11, 7}, move), 1, scatter, {5, 5, 3}, 4};
  const Candidate found =
      improve(graph, level, {{.evaluations = 12, .tolerance = 0.01}}, {Candidate{}})[0];
  EXPECT_LT(length(found.pose.ofPoint(level.centre) - level.centre - move), 0.2);
  EXPECT_EQ(found.information.overlap, 1);
}

TEST(RegistrationKernels, ADeformationAndItsInverseFollowAKnownShift) {
  LiveGraph graph;
  const Sizes3 sizes{15, 6, 3};
  Pyramid fixed(graph, rippled(graph, sizes), "fixed");
  Pyramid moving(graph, rippled(graph, sizes, {0.4, 0, 0}), "moving");
  const Alignment alignment{.field = deformed(graph, {}, fixed, moving, {}, {&fixed.grid(), 1}, 0)};
  graph.persist(alignment.field->array);
  const Header header = makeHeader(SampleType::Float, {sizes[0], sizes[1], sizes[2], 3});
  const size_t middle = 7 + 15 * (3 + 6);
  EXPECT_NEAR(collect(graph, worldField(graph, alignment, false, header, {}, 1))[middle], 0.4,
              0.15);
  EXPECT_NEAR(collect(graph, worldField(graph, alignment, true, header, {}, 1))[middle], -0.4,
              0.15);
}

TEST(Registration, ARangeOfProgressCoversOnePass) {
  std::vector<std::optional<Range>> ranges;
  Graph graph([&](const engine::Pass& pass) { ranges.push_back(pass.progress); });
  const Array array = rippled(graph, {2, 2, 2}).array;
  graph.setProgress(Range{10, 30});
  graph.persist(array);
  graph.persist(array);
  graph.setProgress(std::nullopt);
  graph.persist(array);
  EXPECT_THAT(ranges, testing::ElementsAre(Range{10, 30}, Range{30, 30}, std::nullopt));
}

}  // namespace
}  // namespace gput::ops
