#include "array/keys/keys.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gput {
namespace {

using testing::ElementsAre;
using testing::Pair;

Header segmentationInLayers() {
  Header header = makeHeader(SampleType::UChar, {8, 6, 4, 2});
  header.axes[3].kind = "list";
  header.keyValues = {{"Segment0_ID", "a"},
                      {"Segment0_Extent", "1 2 0 5 3 3"},
                      {"axis 3 index values", "7 9"},
                      {"patient", "x"}};
  return header;
}

TEST(ReviseKeys, OperationThatStatesNothingLeavesNothingStale) {
  const Header input = segmentationInLayers();
  Header output = input;
  output.axes[0].size = 3;
  EXPECT_THAT(reviseKeys(input, {}, output), ElementsAre("SegmentN_*", "axis N *"));
  EXPECT_THAT(output.keyValues, ElementsAre(Pair("patient", "x")));
}

TEST(ReviseKeys, FollowsAxesThatAreSwappedAndReversed) {
  const Header input = segmentationInLayers();
  Header output = input;
  std::swap(output.axes[0], output.axes[2]);
  Derivation derivation = Derivation::of(input, Derivation::Values::Kept);
  derivation.axes[0] = {.becomes = 2, .first = 7, .step = -1};
  derivation.axes[2] = {.becomes = 0};
  derivation.axes[3] = {.becomes = 3, .first = 1, .step = -1};
  EXPECT_TRUE(reviseKeys(input, derivation, output).empty());
  EXPECT_THAT(output.keyValues, testing::IsSupersetOf({Pair("Segment0_Extent", "3 3 0 5 5 6"),
                                                       Pair("Segment0_Layer", "1"),
                                                       Pair("axis 3 index values", "9 7")}));
}

}  // namespace
}  // namespace gput
