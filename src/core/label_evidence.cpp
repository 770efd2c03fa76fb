#include "core/label_evidence.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/axes.h"

namespace gput {
namespace {

// The share of changes that are repeated is up to 0.52 in real scans, and from 0.81 in real atlases
// and segmentations.
constexpr double kLeastShareOfLabels = 0.7;
constexpr double kMostShareOfScans = 0.6;

// A map of a few tissues may be speckled, but less so than a few counted photons are.
constexpr size_t kMostTissues = 5;
constexpr double kLeastShareOfTissues = 0.42;

// With fewer, nested labels cannot be told from the steps of a smooth picture.
constexpr size_t kLeastLevelsOfScans = 10;

constexpr int64_t kEnoughChanges = 2000;
constexpr size_t kMostBorders = 1 << 15;

// Labels that were stored with a scale factor are whole only to within this.
constexpr double kScalingError = 0.05;

}  // namespace

LabelEvidence::LabelEvidence(const Header& header) : type_(header.type) {
  for (const size_t axis : Axes(header).space) {
    if (header.axes[axis].size > 2 && directions_.size() < 2) {
      directions_.push_back({header.stride(axis)});
    }
  }
}

void LabelEvidence::add(std::span<const std::byte> samples) {
  visitType(type_, [&]<class Sample>(Sample) {
    const size_t count = samples.size() / sizeof(Sample);
    const bool isFlat = std::memcmp(samples.data(), &samples[0] + sizeof(Sample),
                                    (count - 1) * sizeof(Sample)) == 0;
    std::vector<Sample> typed(isFlat ? 1 : count);
    std::memcpy(typed.data(), samples.data(), typed.size() * sizeof(Sample));
    // NaN is background.
    if constexpr (std::is_floating_point_v<Sample>) {
      std::ranges::replace_if(
          typed, [](Sample sample) { return std::isnan(sample); }, 0);
    }
    addSamples<Sample>(typed);
  });
}

template <class Sample>
void LabelEvidence::addSamples(std::span<const Sample> samples) {
  for (size_t i = 0; i < samples.size() && !cannotBeLabels_; ++i) {
    if (i == 0 || samples[i] != samples[i - 1]) addLevel(static_cast<double>(samples[i]));
  }
  if (cannotBeLabels_) return;
  for (auto& [stride, all, intoLabels] : directions_) {
    for (int64_t i = stride; i + stride < std::ssize(samples); ++i) {
      if (samples[i] == samples[i - stride]) continue;
      const int64_t isRepeated = samples[i + stride] == samples[i] ? 1 : 0;
      ++all.count;
      all.repeated += isRepeated;
      if (samples[i] != 0) {
        ++intoLabels.count;
        intoLabels.repeated += isRepeated;
      }
      if (borders_.size() < kMostBorders) {
        borders_.emplace_back(std::minmax(samples[i], samples[i - stride]));
      }
    }
  }
}

// Some programs mark what is to be ignored with -1.
void LabelEvidence::addLevel(double value) {
  const double whole = std::round(value);
  cannotBeLabels_ |= whole < -1 || !(std::abs(value - whole) <= (whole == 0 ? 0 : kScalingError));
  if (levels_.size() < kLeastLevelsOfScans) levels_.insert(value);
}

double LabelEvidence::Changes::share() const {
  return count == 0 ? 0 : static_cast<double>(repeated) / static_cast<double>(count);
}

int64_t LabelEvidence::changeCount() const {
  int64_t most = 0;
  for (const Direction& direction : directions_) most = std::max(most, direction.all.count);
  return most;
}

// Across thick slices even labels change at once, so the better axis counts.
double LabelEvidence::bestShare(Changes Direction::*changes) const {
  double best = 0;
  for (const Direction& direction : directions_) {
    if (8 * direction.all.count < changeCount()) continue;
    best = std::max(best, (direction.*changes).share());
  }
  return best;
}

bool LabelEvidence::isPlainlyScan() const {
  return cannotBeLabels_ || (isEnough() && levels_.size() >= kLeastLevelsOfScans &&
                             bestShare(&Direction::all) < kMostShareOfScans);
}

bool LabelEvidence::isEnough() const {
  return cannotBeLabels_ || (changeCount() >= kEnoughChanges && !hasOnlyTwoValues());
}

bool LabelEvidence::showsLabels() const {
  if (cannotBeLabels_ || hasOnlyTwoValues()) return false;
  if (levels_.size() <= kMostTissues && changeCount() >= kEnoughChanges &&
      bestShare(&Direction::intoLabels) >= kLeastShareOfTissues &&
      bestShare(&Direction::all) >= kLeastShareOfTissues) {
    return true;
  }
  return bestShare(&Direction::all) >= kLeastShareOfLabels && !changesSmoothly();
}

// A blurred picture has plateaus too, but steps from each level to the next. So does a scan that
// was enlarged by repeating samples, where each level meets many others, most of them near.
bool LabelEvidence::changesSmoothly() const {
  std::vector<double> levels;
  for (const auto& [low, high] : borders_) levels.insert(levels.end(), {low, high});
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  if (levels.size() < kLeastLevelsOfScans) return false;
  const auto rankOf = [&](double value) {
    return std::ranges::lower_bound(levels, value) - levels.begin();
  };
  size_t toNextLevel = 0;
  size_t toNearLevel = 0;
  for (const auto& [low, high] : borders_) {
    const int64_t step = rankOf(high) - rankOf(low);
    toNextLevel += step == 1 ? 1 : 0;
    toNearLevel += 8 * step < std::ssize(levels) ? 1 : 0;
  }
  // In space, a region has about 16 neighbours at most, and each pair is counted once.
  const size_t pairs = std::set(borders_.begin(), borders_.end()).size();
  return 10 * toNextLevel > 7 * borders_.size() ||
         (pairs > 8 * levels.size() && 2 * toNearLevel > borders_.size());
}

}  // namespace gput
