#include <gtest/gtest.h>

#include "ops/boundary.h"
#include "ops/reduce/statistics.h"

namespace gput::ops {
namespace {

// The sample that stands at a position, which may lie past either end.
int64_t sampleReadAt(int64_t position, int64_t size, Boundary boundary) {
  if (boundary == Boundary::Bleed) return std::clamp<int64_t>(position, 0, size - 1);
  if (boundary == Boundary::Wrap) return (position + 100 * size) % size;
  const int64_t folded = (position + 100 * size) % (2 * size);
  return std::min(folded, 2 * size - 1 - folded);
}

TEST(Boundary, SourcesHoldEverySampleThatAReachReads) {
  for (const Boundary boundary : {Boundary::Bleed, Boundary::Wrap, Boundary::Mirror}) {
    for (const int64_t size : {1, 2, 7}) {
      for (int64_t begin = -20; begin < 20; ++begin) {
        for (int64_t last = begin; last < 20; ++last) {
          const Range sources = sourcesOf({begin, last + 1}, size, boundary);
          ASSERT_TRUE((Range{0, size}.contains(sources)));
          for (int64_t position = begin; position <= last; ++position) {
            ASSERT_TRUE(sources.contains(Range{0, 1} + sampleReadAt(position, size, boundary)))
                << begin << " to " << last << " of " << size;
          }
        }
      }
    }
  }
}

TEST(Boundary, ATileAtAnEdgeDoesNotNeedTheWholeAxis) {
  EXPECT_TRUE((neededFor({-3, 10}, 100, Boundary::Bleed) == Range{0, 10}));
  EXPECT_TRUE((neededFor({90, 103}, 100, Boundary::Mirror) == Range{90, 100}));
  EXPECT_TRUE((neededFor({-3, 10}, 100, Boundary::Wrap) == Range{-3, 10}));
}

TEST(PercentilePlace, LiesLinearlyBetweenTwoRanks) {
  const double samples[] = {1, 2, 4, 8, 16};
  for (const auto& [percent, value] :
       {std::pair{0.0, 1.0}, {12.5, 1.5}, {50, 4}, {81.25, 10}, {100, 16}}) {
    const PercentilePlace place(percent, 5);
    ASSERT_LT(place.ranks[1], 5U);
    EXPECT_EQ(place.between(samples[place.ranks[0]], samples[place.ranks[1]]), value);
  }
}

}  // namespace
}  // namespace gput::ops
