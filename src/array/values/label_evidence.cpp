#include "array/values/label_evidence.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "array/axes/axes.h"

namespace gput {
namespace {

// The share of changes that are repeated is up to 0.57 in real scans, and from 0.81 in real atlases
// and segmentations.
constexpr double kLeastShareOfLabels = 0.7;
constexpr double kMostShareOfScans = 0.6;

// A coarse atlas or a map of a few tissues is speckled, but less so than counted photons are.
constexpr double kLeastShareOfSpeckles = 0.42;
constexpr size_t kMostTissues = 5;

// With fewer, nested labels cannot be told from the steps of a smooth picture.
constexpr size_t kLeastLevelsOfScans = 10;

// Sparse counts of photons may reach a few levels in order by chance.
constexpr double kLeastNumberedObjects = 16;

constexpr int64_t kEnoughChanges = 2000;
constexpr int64_t kMostChanges = 1 << 14;

// Whether each sample has the bits of the one `stride` before it.
bool repeats(std::span<const std::byte> bytes, size_t stride) {
  return bytes.size() <= stride ||
         std::memcmp(bytes.data(), &bytes[stride], bytes.size() - stride) == 0;
}

// NaN is background.
template <class Sample>
std::vector<Sample> typed(std::span<const std::byte> bytes) {
  std::vector<Sample> samples(bytes.size() / sizeof(Sample));
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  if constexpr (std::is_floating_point_v<Sample>) {
    for (Sample& sample : samples) sample = std::isnan(sample) ? 0 : sample;
  }
  return samples;
}

// Statistics of the changes, with the values that occur ranked in order.
struct Steps {
  // Fractions of all changes: by 1, to the next rank, and by under an eighth of all ranks.
  double byOne = 0;
  double toNext = 0;
  double toNear = 0;

  // Means: how many other values each value borders on, and the length of such a border.
  double neighbours = 0;
  double borderLength = 0;
};

Steps measureSteps(const std::map<std::pair<double, double>, int64_t>& borders) {
  std::vector<double> levels;
  double total = 0;
  for (const auto& [sides, count] : borders) {
    levels.insert(levels.end(), {sides.first, sides.second});
    total += static_cast<double>(count);
  }
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  const auto pairs = static_cast<double>(borders.size());
  Steps steps{.neighbours = 2 * pairs / static_cast<double>(levels.size()),
              .borderLength = total / pairs};
  for (const auto& [sides, count] : borders) {
    const auto [low, high] = sides;
    const double share = static_cast<double>(count) / total;
    const int64_t step =
        std::ranges::lower_bound(levels, high) - std::ranges::lower_bound(levels, low);
    steps.byOne += high - low == 1 ? share : 0;
    steps.toNext += step == 1 ? share : 0;
    steps.toNear += 8 * step < std::ssize(levels) ? share : 0;
  }
  return steps;
}

}  // namespace

LabelEvidence::LabelEvidence(const Header& header) : type_(header.type) {
  for (const size_t axis : Axes(header).space) {
    if (header.axes[axis].size > 2 && directions_.size() < 2) {
      directions_.push_back({header.stride(axis), header.axes[axis].size});
    }
  }
}

void LabelEvidence::add(int64_t first, std::span<const std::byte> samples) {
  visitType(type_, [&]<class Sample>(Sample) {
    const std::vector<Sample> values =
        typed<Sample>(repeats(samples, sizeof(Sample)) ? samples.first(sizeof(Sample)) : samples);
    addLevels<Sample>(values);
    isNumberedInOrder_ &=
        first == std::exchange(nextIndex_, first + std::ssize(samples) / int64_t{sizeof(Sample)});
    if (isNumberedInOrder_ && !numbersObjects()) addNumbering<Sample>(values);
    if (cannotBeLabels_ || changeCount() >= kMostChanges) return;
    samplesSeen_ += std::ssize(samples) / int64_t{sizeof(Sample)};
    for (Direction& direction : directions_) {
      const int64_t period = direction.stride * direction.size;
      for (int64_t begin = 0; begin < std::ssize(values);) {
        const int64_t count =
            std::min(period - (first + begin) % period, std::ssize(values) - begin);
        addChanges(direction, std::span(values).subspan(begin, count));
        begin += count;
      }
    }
  });
  if (cannotBeLabels_ || !isEnough() || changeCount() < 2 * changesAtReview_) return;
  changesAtReview_ = changeCount();
  showedScan_ = showedScan_ || showsScan();
}

template <class Sample>
void LabelEvidence::addLevels(std::span<const Sample> samples) {
  if (levels_.size() == 2 && !cannotBeLabels_) {
    const auto one = static_cast<Sample>(*levels_.begin());
    const auto other = static_cast<Sample>(*levels_.rbegin());
    // A mask is read to its end, so this loop has no branch.
    uint8_t hasThird = 0;
    for (const Sample sample : samples) {
      hasThird |= static_cast<uint8_t>(sample != one) & static_cast<uint8_t>(sample != other);
    }
    if (hasThird == 0) return;
  }
  for (size_t i = 0; i < samples.size() && !cannotBeLabels_; ++i) {
    if (i == 0 || samples[i] != samples[i - 1]) addLevel(samples[i]);
  }
}

template <class Sample>
void LabelEvidence::addChanges(Direction& direction, std::span<const Sample> line) {
  const int64_t stride = direction.stride;
  if (repeats(std::as_bytes(line), stride * sizeof(Sample))) return;
  for (int64_t i = stride; i + stride < std::ssize(line); ++i) {
    if (line[i] == line[i - stride]) continue;
    const int64_t isRepeated = line[i + stride] == line[i] ? 1 : 0;
    ++direction.all.count;
    direction.all.repeated += isRepeated;
    if (line[i] != 0) {
      ++direction.intoLabels.count;
      direction.intoLabels.repeated += isRepeated;
    }
    ++borders_[std::minmax(line[i], line[i - stride])];
  }
}

template <class Sample>
void LabelEvidence::addNumbering(std::span<const Sample> samples) {
  // A mask is read to its end, and this test of it is quicker than the loop.
  if (hasOnlyTwoValues() && *levels_.rbegin() == lastNumber_ && *levels_.begin() == 0) {
    lastSample_ = static_cast<double>(samples.back());
    return;
  }
  for (const Sample sample : samples) {
    const auto value = static_cast<double>(sample);
    if (value < 0 || value > lastNumber_) {
      isNumberedInOrder_ &=
          value == ++lastNumber_ && (lastSample_ == 0 || ++touching_ <= 1 + lastNumber_ / 4);
    }
    if (!isNumberedInOrder_ || numbersObjects()) return;
    lastSample_ = value;
  }
}

bool LabelEvidence::numbersObjects() const {
  return isNumberedInOrder_ && !cannotBeLabels_ && lastNumber_ >= kLeastNumberedObjects;
}

// Some programs mark what is to be ignored with -1.
void LabelEvidence::addLevel(long double value) {
  cannotBeLabels_ |= value < -1;
  if (isFloating(type_)) {
    const auto stored = static_cast<double>(value);
    const double whole = std::round(stored);
    cannotBeLabels_ |= !(std::abs(stored - whole) <= (whole == 0 ? 0 : kScalingError));
  }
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

bool LabelEvidence::isEnough() const {
  return cannotBeLabels_ || (changeCount() >= kEnoughChanges && !hasOnlyTwoValues());
}

// A picture in black and white stays one, though a single sample is grey.
bool LabelEvidence::isBinaryPicture() const {
  if (levels_.size() != 3 || *levels_.begin() != 0 || *levels_.rbegin() != UINT8_MAX) return false;
  int64_t greyBorders = 0;
  for (const auto& [values, count] : borders_) {
    if (values != std::pair<double, double>(0, UINT8_MAX)) greyBorders += count;
  }
  return greyBorders <= 2 * std::ssize(directions_);
}

bool LabelEvidence::showsLabels() const {
  if (cannotBeLabels_ || showedScan_) return false;
  if (hasOnlyTwoValues() || borders_.empty() || isBinaryPicture()) return false;
  const double share = bestShare(&Direction::all);
  const bool isSpeckled = share < kLeastShareOfLabels;
  if (isSpeckled && (changeCount() < kEnoughChanges ||
                     std::min(share, bestShare(&Direction::intoLabels)) < kLeastShareOfSpeckles)) {
    return false;
  }
  const Steps steps = measureSteps(borders_);
  if (levels_.size() < kLeastLevelsOfScans) {
    // A faint scan wavers by one about its camera's offset. Labels count from 0, or a few from 1.
    const bool hasOffset = *levels_.begin() > (levels_.size() <= kMostTissues ? 1 : 0);
    if (hasOffset && steps.byOne > 0.8) return false;
    return !isSpeckled || (levels_.size() <= kMostTissues && 4 * changeCount() < samplesSeen_);
  }
  // A blurred picture has plateaus too, but steps from each level to the next. So does a scan that
  // was enlarged by repeating samples, where each level meets many others, most of them near.
  const bool meetsMany = steps.neighbours > (steps.borderLength < 8 ? 8 : 16);
  if (isSpeckled) return steps.toNear < 0.4 && steps.toNext < 0.3 && !meetsMany;
  return steps.toNext < 0.7 && !(steps.toNear > 0.5 && (meetsMany || steps.toNext > 0.55));
}

// The start of a label map may be untypical, so this needs stronger evidence than !showsLabels().
bool LabelEvidence::showsScan() const {
  if (bestShare(&Direction::intoLabels) < kLeastShareOfSpeckles / 2) return true;
  return levels_.size() >= kLeastLevelsOfScans &&
         (bestShare(&Direction::all) < kMostShareOfScans ? !showsLabels()
                                                         : measureSteps(borders_).toNext > 0.85);
}

}  // namespace gput
