#include <gmock/gmock.h>

#include "cmds/parsing/kernel_text.h"
#include "ops/convolve/axis_filter.h"

namespace gput::ops {
namespace {

AxisFilter filterOf(const std::string& kernel, int64_t size, int64_t outputSize) {
  const Curve curve = cmds::parseCurve(kernel);
  return {curve, curve.scale().amount, Sampling::whole(size, outputSize, true), true};
}

Taps tapsOf(const std::string& kernel, int64_t size, int64_t outputSize,
            Boundary boundary = Boundary::Bleed) {
  return filterOf(kernel, size, outputSize).taps({0, outputSize}, {0, size}, boundary);
}

double gainOf(const Taps& taps, int64_t j) {
  double gain = 0;
  for (int64_t tap = 0; tap < taps.count; ++tap) gain += taps.weight(j, tap);
  return gain;
}

TEST(Taps, GaussianIsZeroAtItsCut) { EXPECT_EQ(tapsOf("gauss:1,3", 40, 40).count, 5); }

TEST(Taps, EvenBoxHalvesItsEnds) {
  EXPECT_THAT(tapsOf("box:2", 40, 40).weights, testing::ElementsAre(0.25, 0.5, 0.25));
}

TEST(Taps, FlatInputStaysFlat) {
  for (const char* const kernel : {"box:3", "tent:2", "gauss:1.5,3", "cubic:0,0.5"}) {
    for (const int64_t outputSize : {7, 20, 33}) {
      const Taps taps = tapsOf(kernel, 20, outputSize);
      const Taps inside = tapsOf(kernel, 20, outputSize, Boundary::Weight);
      for (int64_t j = 0; j < outputSize; ++j) {
        EXPECT_NEAR(gainOf(taps, j), 1, 1e-14) << kernel << " at " << j << " of " << outputSize;
        EXPECT_NEAR(gainOf(inside, j), 1, 1e-14) << kernel << " at " << j << " of " << outputSize;
      }
    }
  }
}

TEST(Taps, OfATileAreThoseOfTheWholeAxis) {
  const AxisFilter filter = filterOf("cubic:0,0.5", 100, 37);
  const Taps whole = filter.taps({0, 37}, {0, 100}, Boundary::Weight);
  const Range given = sourcesOf(filter.reach({30, 37}), 100, Boundary::Weight);
  const Taps tile = filter.taps({30, 37}, given, Boundary::Weight);
  for (int64_t j = 0; j < 7; ++j) {
    EXPECT_EQ(tile.first[j] + given.begin, whole.first[30 + j]);
    for (int64_t tap = 0; tap < tile.count; ++tap)
      EXPECT_EQ(tile.weight(j, tap), whole.weight(30 + j, tap));
  }
}

TEST(Taps, OfTheSamePhaseAreThoseThatEachWouldHaveAlone) {
  const AxisFilter filter = filterOf("gauss:1,3", 400, 200);
  const Taps whole = filter.taps({0, 200}, {0, 400}, Boundary::Bleed);
  for (int64_t j = 0; j < whole.outputSize; ++j) {
    const Taps alone = filter.taps({j, j + 1}, {0, 400}, Boundary::Bleed);
    for (int64_t tap = 0; tap < whole.count; ++tap) {
      EXPECT_EQ(whole.weight(j, tap), alone.weight(0, tap));
    }
  }
}

}  // namespace
}  // namespace gput::ops
