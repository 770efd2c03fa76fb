#pragma once

#include <map>
#include <set>
#include <span>

#include "array/header.h"

namespace gput {

// Labels that were stored with a scale factor are whole only to within this.
inline constexpr double kScalingError = 0.05;

// Tells a label map from a scan by its samples. Labels form plateaus: where the value changes, the
// next sample mostly repeats the new one. A scan's values change again at once, or else move by
// small steps through many levels. docs/headers.md states the rule for users.
class LabelEvidence {
 public:
  explicit LabelEvidence(const Header& header);

  // Takes samples that follow each other in the file, from the one with the number `first`.
  void add(int64_t first, std::span<const std::byte> samples);

  // Whether further samples are not worth a look.
  [[nodiscard]] bool isPlainlyScan() const { return cannotBeLabels_ || showedScan_; }

  // Whether a part of an array has shown enough to stand for the whole.
  [[nodiscard]] bool isEnough() const;

  [[nodiscard]] bool hasOnlyTwoValues() const { return !cannotBeLabels_ && levels_.size() <= 2; }
  [[nodiscard]] bool showsLabels() const;

 private:
  // The places along one axis where the value changes, and those where it then repeats.
  struct Changes {
    int64_t count = 0;
    int64_t repeated = 0;

    [[nodiscard]] double share() const;
  };

  struct Direction {
    int64_t stride, size;
    Changes all, intoLabels;
  };

  template <class Sample>
  void addLevels(std::span<const Sample> samples);
  template <class Sample>
  void addChanges(Direction& direction, std::span<const Sample> line);
  void addLevel(long double value);
  [[nodiscard]] int64_t changeCount() const;
  [[nodiscard]] double bestShare(Changes Direction::*changes) const;
  [[nodiscard]] bool showsScan() const;
  [[nodiscard]] bool isBinaryPicture() const;

  SampleType type_;
  std::vector<Direction> directions_;
  bool cannotBeLabels_ = false;
  bool showedScan_ = false;
  int64_t samplesSeen_ = 0;
  int64_t changesAtReview_ = 0;
  std::set<long double> levels_;  // the first few

  // How often each two values meet, the lesser first.
  std::map<std::pair<double, double>, int64_t> borders_;
};

}  // namespace gput
