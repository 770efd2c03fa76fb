#include "engine/plan.h"

#include <gmock/gmock.h>

#include "../memory_source.h"
#include "base/error.h"
#include "base/text.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/copy.h"
#include "ops/pointwise/quantize.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/project.h"
#include "ops/render/projector.h"
#include "ops/segment/components.h"

namespace gput::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr gpu::Traits kCpu{true, true, 64 * (kMiB << 10), 2032 * kMiB};
constexpr gpu::Traits kGpu{false, false, 64 * (kMiB << 10), 2032 * kMiB};

// Planning touches no sample, so arrays may have any size.
class Planning : public testing::Test {
 protected:
  Array file(const std::vector<int64_t>& sizes, int64_t chunkSamples = 0) {
    return graph.add(std::make_shared<MemorySource>(makeHeader(SampleType::UShort, sizes),
                                                    SharedBytes{}, chunkSamples));
  }

  Array stream(const std::vector<int64_t>& sizes) { return file(sizes, kMiB); }

  Array blur(Array input, int64_t taps, ops::Boundary boundary = ops::Boundary::Bleed) {
    std::vector<ops::AxisFilter> axes;
    for (const Axis& axis : input->header().axes)
      axes.emplace_back(axis.size, std::vector(taps, 0.1));
    return ops::filter(graph, input, axes, {boundary}, SampleType::UShort);
  }

  // Plans the pass that writes `result`, or that reads it before another does.
  Plan plan(Array result, int64_t memory, const gpu::Traits& traits = kCpu, bool isLast = true) {
    Plan planned;
    graph.endDryRun([&](const Pass& next) {
      pass = next;
      planned = Planner(Budget(memory)).plan(next, {traits}, 0);
    });
    graph.retainOnly({&result, isLast ? 0U : 1U});
    graph.drain(result, nullptr);
    EXPECT_LE(planned.peakBytes, Budget(memory).tileBytes(traits));
    EXPECT_LE(planned.profile.largestBuffer, traits.largestBuffer);
    return planned;
  }

  Plan planFirstOfTwo(Array result, int64_t memory, const gpu::Traits& traits = kCpu) {
    return plan(result, memory, traits, false);
  }

  size_t idOf(Array array) { return pass->idOf(array); }

  std::string refusal(Array result, int64_t memory, const gpu::Traits& traits = kCpu) {
    try {
      plan(result, memory, traits);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  const Tiling& tilingOf(const Plan& planned, Array array) {
    return planned.layout.arrays[idOf(array)].tiling;
  }

  bool isInSlabs(const Plan& planned, Array array) {
    return tilingOf(planned, array).tile(0).isSlabOf(tilingOf(planned, array).region);
  }

  Graph graph;
  std::optional<Pass> pass;
};

TEST_F(Planning, OrdinaryChainRunsInSlabsThatPassStraightOn) {
  const Array blurred = blur(file({512, 512, 512}), 5);
  const Array result = ops::cast(graph, blurred, SampleType::UChar, true);
  const Plan planned = plan(result, 256 * kMiB);
  EXPECT_TRUE(isInSlabs(planned, blurred));
  EXPECT_EQ(tilingOf(planned, result), tilingOf(planned, blurred));
  EXPECT_EQ(planned.profile.arrays[idOf(blurred)].waitingBytes, 0);
  EXPECT_THAT(planned.spilled, IsEmpty());
}

TEST_F(Planning, OnlyWhatACropNeedsIsMade) {
  const Array blurred = blur(file({512, 512, 512}), 5);
  const Box box{{{10, 20}, {0, 512}, {7, 8}}};
  EXPECT_EQ(tilingOf(plan(ops::crop(graph, blurred, box), 256 * kMiB), blurred).region, box);
}

TEST_F(Planning, WideHaloOnAWideStackGoesInTilesOfLittleWaste) {
  const Array result = blur(file({4096, 4096, 500}), 65);
  const Plan planned = plan(result, 256 * kMiB);
  EXPECT_FALSE(isInSlabs(planned, result));
  EXPECT_THAT(planned.spilled, ElementsAre(idOf(result)));
  const Box tile = tilingOf(planned, result).tile(tilingOf(planned, result).middle());
  const Node& node = *result->node;
  EXPECT_LT(node.effort(tile), 1.5 * node.effort(Box::whole(result->header())));
  EXPECT_LT(node.needs(tile)[0].count(), 6 * tile.count());
}

TEST_F(Planning, PermuteSpillsOnlyWhenItMust) {
  const Array result = ops::permute(graph, file({1024, 1024, 600}), {2, 1, 0});
  const Plan tight = plan(result, 64 * kMiB);
  EXPECT_THAT(tight.spilled, ElementsAre(idOf(result)));
  const Plan ample = plan(result, 4096 * kMiB);
  EXPECT_TRUE(isInSlabs(ample, result));
  EXPECT_THAT(ample.spilled, IsEmpty());
}

TEST_F(Planning, ChunkedFileIsFlippedOrPermutedWithoutACopyOfIt) {
  const Array input = graph.add(std::make_shared<ChunkedSource>(
      makeHeader(SampleType::UShort, {512, 512, 512}), SharedBytes{}));
  EXPECT_THAT(plan(ops::flip(graph, input, 2), 32 * kMiB).spilled, IsEmpty());
  const Array result = ops::permute(graph, input, {2, 1, 0});
  const Plan tight = plan(result, 32 * kMiB);
  EXPECT_THAT(tight.spilled, ElementsAre(idOf(result)));
}

TEST_F(Planning, StreamThatIsWantedOutOfOrderWaits) {
  const Array input = stream({1024, 1024, 300});
  const Array result = blur(input, 3, ops::Boundary::Wrap);
  const Plan tight = plan(result, 128 * kMiB);
  EXPECT_THAT(tight.spilled, ElementsAre(idOf(input)));
  const Plan ample = plan(result, 4096 * kMiB);
  EXPECT_THAT(ample.spilled, IsEmpty());
  EXPECT_GT(ample.peakBytes, input->header().byteCount());
}

TEST_F(Planning, StreamInOrderNeverSpillsForAHalo) {
  EXPECT_THAT(plan(blur(stream({1024, 1024, 300}), 5), 128 * kMiB).spilled, IsEmpty());
}

TEST_F(Planning, ArrayThatIsNeededTwiceIsHeldElseMadeAgain) {
  const Array blurred = blur(file({512, 512, 512}), 3);
  const Plan ample = planFirstOfTwo(blurred, 1024 * kMiB);
  EXPECT_THAT(ample.kept, ElementsAre(idOf(blurred)));
  EXPECT_THAT(planFirstOfTwo(blurred, 128 * kMiB).kept, IsEmpty());
}

TEST_F(Planning, StreamThatIsNeededTwiceIsSpilled) {
  const Array input = stream({512, 512, 512});
  const Plan planned = planFirstOfTwo(blur(input, 3), 128 * kMiB);
  EXPECT_THAT(planned.kept, ElementsAre(idOf(input)));
  EXPECT_THAT(planned.spilled, ElementsAre(idOf(input)));
}

TEST_F(Planning, SummaryThatIsNeededTwiceIsSpilledRatherThanMadeAgain) {
  const Array smaller = ops::project(graph, file({64, 4096, 4096}), 0, {ops::Measure::Max}, {});
  const Plan planned = planFirstOfTwo(smaller, 16 * kMiB);
  EXPECT_THAT(planned.spilled, ElementsAre(idOf(smaller)));
}

TEST_F(Planning, ReshapeNeedsNoWholePlanesWhereATileCrossesThem) {
  const Array reshaped = ops::reshape(graph, file({5000, 5000, 7}), {7, 2500, 10000});
  const Plan planned = plan(ops::cast(graph, reshaped, SampleType::Float, false), 16 * kMiB);
  EXPECT_LT(planned.profile.duration, 10'000);
}

TEST_F(Planning, LabelOfAMillionRowsIsPlannedInFewSteps) {
  const Header mask = makeHeader(SampleType::UChar, {8, 1'000'000});
  const Array input = graph.add(std::make_shared<MemorySource>(mask, SharedBytes{}));
  graph.endDryRun([](const Pass& first) {
    EXPECT_LT(Planner(Budget(64 * kMiB)).plan(first, {kCpu}, 0).profile.duration, 1000);
    EXPECT_LT(first[first.root()].node->parts({}, {1, 1}).count, 1000);
    throw SamplesNeeded();
  });
  EXPECT_THROW(ops::labelComponents(graph, input, {.hints = {2, AxisHints::kNone}}), SamplesNeeded);
}

TEST_F(Planning, OnlyAGpuHoldsAFile) {
  const Array input = file({512, 512, 512});
  EXPECT_THAT(planFirstOfTwo(input, 4096 * kMiB, kCpu).kept, IsEmpty());
  EXPECT_THAT(planFirstOfTwo(input, 4096 * kMiB, kGpu).kept, ElementsAre(idOf(input)));
}

TEST_F(Planning, JoinedStreamsTakeTheirTurns) {
  std::vector<Array> slices(3000);
  for (Array& slice : slices) slice = stream({2048, 1024});
  const Plan planned = plan(ops::joinArrays(graph, slices, {.axis = 2}), 64 * kMiB);
  EXPECT_THAT(planned.spilled, IsEmpty());
  for (size_t i = 1; i < slices.size(); ++i) {
    ASSERT_LE(planned.profile.arrays[idOf(slices[i - 1])].active.end,
              planned.profile.arrays[idOf(slices[i])].active.begin);
  }
}

TEST_F(Planning, RefusalOfTheFirstPassNamesEnoughForTheLast) {
  const auto blurred = [&] { return blur(file({200, 200, 200}), 81); };
  const auto drawn = [&](Array volume) {
    return ops::projectRays(graph, volume, {{.camera = {.size = {2000, 2000}}}});
  };
  const Array expected = drawn(ops::quantize(graph, blurred(), {}));
  graph = Graph([&](const Pass& first) { Planner(Budget(1000), expected).plan(first, {kCpu}, 0); });
  std::string message;
  try {
    ops::quantize(graph, blurred(), {});
  } catch (const Error& error) {
    message = error.what();
  }
  ASSERT_THAT(message, testing::HasSubstr("--memory"));
  const Array same = drawn(ops::cast(graph, blurred(), SampleType::UChar, true));
  const size_t start = message.find("--memory ") + 9;
  EXPECT_EQ(refusal(same, parseByteSize(message.substr(start, message.find(' ', start) - start))),
            "");
}

TEST_F(Planning, PictureBeyondTheLargestBufferIsRefused) {
  const Array result =
      ops::projectRays(graph, file({16, 16, 16}), {{.camera = {.size = {9000, 9000}}}});
  EXPECT_THAT(refusal(result, 8192 * kMiB, {true, true, kCpu.memoryBytes, 256 * kMiB}),
              testing::HasSubstr("holds at most 256M"));
}

}  // namespace
}  // namespace gput::engine
