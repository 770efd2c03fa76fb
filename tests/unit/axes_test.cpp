#include "array/axes/axes.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace gput {
namespace {

// "-" stands for no kind, and ">" for a direction.
Header headerWithKinds(const std::vector<int64_t>& sizes, const std::string& kinds) {
  Header header = makeHeader(SampleType::UChar, sizes);
  std::istringstream words(kinds);
  for (Axis& axis : header.axes) {
    words >> axis.kind;
    if (axis.kind == ">") axis.direction = {1, 0, 0};
    if (axis.kind.size() == 1) axis.kind.clear();
  }
  return header;
}

// Space, RGB, channel, time or list.
std::string roleLetters(const Header& header, const AxisHints& hints = {}) {
  std::string letters;
  for (const AxisRole role : Axes(header, hints).roles) letters += "SRCTL"[static_cast<int>(role)];
  return letters;
}

TEST(Axes, RolesFollowKindsDirectionsSizesAndHints) {
  const struct {
    std::vector<int64_t> sizes;
    const char* kinds;
    const char* roles;
    AxisHints hints = {};
  } rows[] = {
      {{9, 9, 9, 9, 9}, "", "SSSLL"},
      {{3, 9}, "", "SS"},
      {{1, 9, 9}, "", "SSS"},
      {{2, 9, 9}, "", "CSS"},
      {{4, 9, 9}, "", "CSS"},
      {{5, 9, 9}, "", "SSS"},
      {{3, 9, 9}, "- domain domain", "CSS"},
      {{3, 9, 9}, "domain domain domain", "SSS"},
      {{3, 9, 9}, "> > >", "SSS"},
      {{9, 9, 4}, "domain domain RGBA-color", "SSR"},
      {{6, 9, 9, 9}, "3D-symmetric-matrix > > >", "CSSS"},
      {{2, 9, 9}, "time space space", "TSS"},
      {{7, 9, 9, 9}, "list > > >", "CSSS"},
      {{8, 9, 9, 9}, "list > > >", "LSSS"},
      {{9, 9, 9, 2}, "> > > -", "SSSL"},
      {{3, 9, 9}, "", "SSS", {.leastSpatialAxes = 3}},
      {{3, 9, 9, 9}, "", "CSSS", {.leastSpatialAxes = 3}},
      {{3, 9, 9}, "", "SSC", {.channelAxis = 2}},
      {{3, 9, 9}, "RGB-color domain domain", "RSS", {.channelAxis = 0}},
      {{3, 9, 9}, "RGB-color domain domain", "SSS", {.channelAxis = AxisHints::kNone}},
      {{7, 9, 9, 9}, "list > > >", "LSSS", {.listsMayBeChannels = false}},
  };
  for (const auto& [sizes, kinds, roles, hints] : rows) {
    const Header header = headerWithKinds(sizes, kinds);
    EXPECT_EQ(roleLetters(header, hints), roles) << header.shapeText() << ' ' << kinds;
  }
  EXPECT_THROW(roleLetters(headerWithKinds({9, 9}, ""), {.channelAxis = 2}), Error);
}

TEST(Axes, KeysAndLabelsSayWhatAListHolds) {
  for (const auto& [key, roles] : {std::pair{"modality", "LSSS"},
                                   {"axis 0 index type", "LSSS"},
                                   {"MultiVolume.FrameLabels", "LSSS"},
                                   {"axis 3 index type", "CSSS"}}) {
    Header header = headerWithKinds({3, 9, 9, 9}, "list > > >");
    header.keyValues = {{key, "DWMRI"}};
    EXPECT_EQ(roleLetters(header), roles) << key;
  }
  Header labelled = headerWithKinds({9, 9, 20, 20, 20}, "> > list list list");
  labelled.axes[3].label = kChannelLabel;
  labelled.axes[4].label = kTimeLabel;
  EXPECT_EQ(roleLetters(labelled), "SSLCT");
  EXPECT_EQ(Axes(labelled).series, (std::vector<size_t>{4, 2}));
}

TEST(Axes, FramesAreNeverTheRowsOfAPicture) {
  EXPECT_EQ(Axes(headerWithKinds({9, 9, 9}, "")).frameAxis(), 2U);
  EXPECT_EQ(Axes(headerWithKinds({9, 9, 9}, "list domain domain")).frameAxis(), 0U);
  EXPECT_EQ(Axes(headerWithKinds({3, 9, 9, 9}, "RGB-color time domain domain")).frameAxis(), 1U);
}

TEST(Axes, LettersNameOnlyAxesOfSpace) {
  const Header photo = headerWithKinds({3, 9, 9}, "RGB-color domain domain");
  EXPECT_EQ((AxisName{0, false}.in(photo)), 0U);
  EXPECT_EQ((AxisName{0, true}.in(photo)), 1U);
  EXPECT_EQ((AxisName{2, true}.in(photo, true)), 3U);
  EXPECT_THROW(std::ignore = (AxisName{2, true}.in(photo)), Error);
}

}  // namespace
}  // namespace gput
