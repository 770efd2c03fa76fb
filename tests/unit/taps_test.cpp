#include "cmds/shared/taps.h"

#include <gmock/gmock.h>

#include "cmds/shared/tiling.h"

namespace gput::cmds {
namespace {

Taps tapsOf(const std::string& kernel, int64_t size, int64_t made) {
  const auto [name, parameters] = splitKernel(kernel);
  const Curve curve = parseCurve(name, parameters);
  return sampleCurve(curve, curve.scale.amount, Sampling::whole(size, made, true), true);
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
    for (const int64_t made : {7, 20, 33}) {
      const Taps taps = tapsOf(kernel, 20, made);
      const Taps inside = withoutOutside(taps);
      for (int64_t j = 0; j < made; ++j) {
        EXPECT_NEAR(gainOf(taps, j), 1, 1e-14) << kernel << " at " << j << " of " << made;
        EXPECT_NEAR(gainOf(inside, j), 1, 1e-14) << kernel << " at " << j << " of " << made;
      }
    }
  }
}

void expectCover(const std::vector<Tiling::Span>& spans, const Taps& taps) {
  int64_t next = 0;
  for (const Tiling::Span& span : spans) {
    EXPECT_EQ(span.madeBegin, next);
    for (; next < span.madeEnd; ++next) {
      EXPECT_TRUE((Range{span.readBegin, span.readEnd}.contains(taps.reach(next))));
    }
  }
  EXPECT_EQ(next, taps.made);
}

TEST(Tiling, CoversThePlaneWithinItsRoom) {
  const Taps x = tapsOf("gauss:2,3", 3001, 3001);
  const Taps y = tapsOf("cubic:0,0.5", 517, 200);
  for (const int64_t room : {4000, 8000, 130000}) {
    const Tiling tiling = chooseTiling(x, y, 1, Boundary::Bleed, room, 16).value_or(Tiling{});
    expectCover(tiling.columns, x);
    expectCover(tiling.rows, y);
    EXPECT_LE((tiling.mostRowsRead + tiling.mostRowsMade) * tiling.pitch, room);
  }
}

TEST(Tiling, IsRefusedWhenTheKernelOutgrowsTheRoom) {
  const Taps wide = tapsOf("box:255", 1000, 1000);
  EXPECT_FALSE(chooseTiling(wide, wide, 1, Boundary::Bleed, 8000, 1));
}

}  // namespace
}  // namespace gput::cmds
