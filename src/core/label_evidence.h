#pragma once

#include <set>
#include <span>

#include "core/header.h"

namespace gput {

// Tells a label map from a scan by its samples. Labels form plateaus: where the value changes, the
// next sample mostly repeats the new one. A scan's values change again at once, or else move by
// small steps through many levels. docs/headers.md states the rule for users.
class LabelEvidence {
 public:
  explicit LabelEvidence(const Header& header);

  // Takes samples that follow each other in the file.
  void add(std::span<const std::byte> samples);

  // Whether no further sample could make it a label map.
  [[nodiscard]] bool isPlainlyScan() const;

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
    int64_t stride;
    Changes all, intoLabels;
  };

  template <class Sample>
  void addSamples(std::span<const Sample> samples);
  void addLevel(double value);
  [[nodiscard]] int64_t changeCount() const;
  [[nodiscard]] double bestShare(Changes Direction::*changes) const;
  [[nodiscard]] bool changesSmoothly() const;

  SampleType type_;
  std::vector<Direction> directions_;
  bool cannotBeLabels_ = false;
  std::set<double> levels_;

  // The values on either side of each change, up to a limit.
  std::vector<std::pair<double, double>> borders_;
};

}  // namespace gput
