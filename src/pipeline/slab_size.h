#pragma once

#include <span>

#include "pipeline/stage.h"

namespace gput::pipeline {

// How much one call of a stage is given. The plan and the run both ask here, so they agree.
struct SlabSize {
  // What suits the device: small enough to stay in cache, large enough to hide a launch.
  int64_t preferredBytes = 0;

  // No buffer is larger, unless a single grain is.
  int64_t limitBytes = 0;

  // The start of `wanted`, which is in whole grains, that the stage makes in one go.
  [[nodiscard]] Range output(const Stage& stage, std::span<const Header> inputs,
                             Range wanted) const;

  // The start of `wanted` that a fold takes in one go.
  [[nodiscard]] Range piece(const Fold& fold, std::span<const Header> inputs, Range wanted) const;

  // The number of samples that a survey takes in one go.
  [[nodiscard]] int64_t surveyed(std::span<const Header> inputs) const;
};

// The piece with its halo.
Range withHalo(const Fold& fold, Range piece, Range needed);

}  // namespace gput::pipeline
