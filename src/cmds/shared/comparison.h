#pragma once

#include <memory>

#include "cmds/shared/partials.h"

namespace gput::cmds {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Counts the samples of two arrays that differ, and finds the largest gap.
class Differences : public Survey {
 public:
  explicit Differences(Tolerance tolerance) : tolerance_(tolerance) {}

  [[nodiscard]] int passesLeft() const override { return done_ ? 0 : 1; }
  void add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) override;
  void endPass() override;

  int64_t count = 0;
  double largestGap = 0;
  int64_t firstLargest = 0;

 private:
  Tolerance tolerance_;
  Partials partials_;
  bool done_ = false;
};

// Makes a picture over the first two spatial axes: white where any sample behind a pixel differs.
class DifferencePicture : public Fold {
 public:
  // Arrays of different shapes get no survey, and a picture that is all white.
  DifferencePicture(std::span<const Header> inputs, Tolerance tolerance);

  [[nodiscard]] Range needs(size_t, Range) const override;
  void start(gpu::Device& device, const Slab& made) override;
  void add(gpu::Device& device, Slabs inputs, Range piece, const Slab& made) override;

  std::vector<Header> headers;

 private:
  Tolerance tolerance_;
  std::array<int64_t, 2> strides_{1, 1};
};

}  // namespace gput::cmds
