#pragma once

#include <map>
#include <set>
#include <span>

#include "array/header.h"

namespace gput {

// Labels that were stored with a scale factor may differ from integers by this much.
inline constexpr double kScalingError = 0.05;

// Guesses from the voxels whether an array is a label map or a scan. Labels form plateaus: where
// the value changes, the next voxel mostly repeats the new value. In a scan it changes again at
// once, or moves in small steps through many levels. docs/headers.md states the rule for users.
class LabelEvidence {
 public:
  explicit LabelEvidence(const Header& header);

  // Adds a run of consecutive samples, which starts at index `first` in file order.
  void add(int64_t first, std::span<const std::byte> samples);

  // True if the array is certainly a scan, so that the caller can stop adding samples.
  [[nodiscard]] bool isPlainlyScan() const {
    return cannotBeLabels_ || (showedScan_ && !isNumberedInOrder_);
  }

  // True if the samples so far number many objects in file order, as a labelling of components
  // does.
  [[nodiscard]] bool numbersObjects() const;

  // True if the samples so far are enough to judge the whole array.
  [[nodiscard]] bool isEnough() const;

  [[nodiscard]] bool hasOnlyTwoValues() const { return !cannotBeLabels_ && levels_.size() <= 2; }
  [[nodiscard]] bool showsLabels() const;

 private:
  // Counts of the changes of value along an axis, and of those where the next voxel repeats it.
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
  template <class Sample>
  void addNumbering(std::span<const Sample> samples);
  void addLevel(long double value);
  [[nodiscard]] int64_t changeCount() const;
  [[nodiscard]] double bestShare(Changes Direction::*changes) const;
  [[nodiscard]] bool showsScan() const;
  [[nodiscard]] bool isBinaryPicture() const;

  SampleType type_;
  std::vector<Direction> directions_;
  bool cannotBeLabels_ = false;
  bool showedScan_ = false;

  // Whether each new value has been one above the last, and has mostly followed a 0.
  bool isNumberedInOrder_ = true;
  double lastNumber_ = 0, lastSample_ = 0;
  double touching_ = 0;  // the new values that have not, as at the start of a row
  int64_t nextIndex_ = 0;

  int64_t samplesSeen_ = 0;
  int64_t changesAtReview_ = 0;
  std::set<long double> levels_;  // the first few distinct values

  // How often each pair of values are neighbours, with the smaller value first.
  std::map<std::pair<double, double>, int64_t> borders_;
};

}  // namespace gput
