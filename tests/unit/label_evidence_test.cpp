#include "array/values/label_evidence.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace gput {
namespace {

constexpr int kSide = 192;

using Picture = std::function<double(int x, int y)>;

LabelEvidence evidenceOf(const Picture& picture) {
  std::vector<float> samples;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) samples.push_back(static_cast<float>(picture(x, y)));
  }
  LabelEvidence evidence(makeHeader(SampleType::Float, {kSide, kSide}));
  evidence.add(0, std::as_bytes(std::span(samples)));
  return evidence;
}

bool showsLabels(const Picture& picture) { return evidenceOf(picture).showsLabels(); }

// From 0 to 1, and the same for the same place.
double noiseAt(int x, int y) {
  std::seed_seq seed{x, y};
  std::minstd_rand engine(seed);
  return std::generate_canonical<double, 30>(engine);
}

// Numbered discs, one in each square of 12.
double cells(int x, int y) {
  const int number = 1 + x / 12 + 16 * (y / 12);
  return std::hypot(x % 12 - 5.5, y % 12 - 5.5) < 5 ? number : 0;
}

double scan(int x, int y) {
  return std::round(100 + 80 * std::sin(0.09 * x) * std::cos(0.07 * y) + 20 * noiseAt(x, y));
}

TEST(LabelEvidence, FindsInstances) { EXPECT_TRUE(showsLabels(cells)); }

TEST(LabelEvidence, FindsLabelsAcrossThickSlices) {
  EXPECT_TRUE(showsLabels([](int x, int y) { return cells(7 * x % kSide, y); }));
}

TEST(LabelEvidence, AllowsNanAndMinusOneAsBackground) {
  for (const double outside : {kUnset, -1.0}) {
    EXPECT_TRUE(showsLabels([&](int x, int y) { return cells(x, y) > 0 ? cells(x, y) : outside; }));
  }
}

TEST(LabelEvidence, AllowsTheErrorsOfAScaleFactor) {
  EXPECT_TRUE(showsLabels([](int x, int y) { return cells(x, y) * 1.00001; }));
}

TEST(LabelEvidence, FractionsAndNegativeValuesAreNoLabels) {
  EXPECT_TRUE(evidenceOf([](int x, int y) { return cells(x, y) / 4; }).isPlainlyScan());
  EXPECT_TRUE(evidenceOf([](int x, int y) { return cells(x, y) - 1000; }).isPlainlyScan());
}

TEST(LabelEvidence, TwoValuesAreAMask) {
  const LabelEvidence mask = evidenceOf([](int x, int y) { return cells(x, y) > 0 ? 255 : 0; });
  EXPECT_TRUE(mask.hasOnlyTwoValues());
  EXPECT_FALSE(mask.showsLabels());
  EXPECT_FALSE(mask.isEnough());
}

TEST(LabelEvidence, NoiseIsPlainlyAScan) { EXPECT_TRUE(evidenceOf(scan).isPlainlyScan()); }

TEST(LabelEvidence, AScanWithRepeatedSamplesIsStillOne) {
  EXPECT_FALSE(showsLabels([](int x, int y) { return scan(x / 2, y / 2); }));
  EXPECT_FALSE(showsLabels([](int x, int y) { return scan(x / 3, y / 3); }));
}

TEST(LabelEvidence, TheStepsOfASlopeAreNoLabels) {
  EXPECT_FALSE(showsLabels([](int x, int y) { return std::round(std::hypot(x, y) / 8); }));
}

TEST(LabelEvidence, CountedPhotonsAreNoLabels) {
  for (const double mean : {0.02, 0.2, 1.0}) {
    EXPECT_FALSE(showsLabels([&](int x, int y) {
      std::seed_seq seed{x, y};
      std::minstd_rand engine(seed);
      return std::poisson_distribution(mean)(engine);
    })) << mean;
  }
}

}  // namespace
}  // namespace gput
