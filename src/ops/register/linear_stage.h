#pragma once

#include "ops/register/mutual_information.h"

namespace gput::ops {

// The most that a round takes for its points and histograms.
inline constexpr int64_t kLinearScratchBytes = 3 * kMiB;

// A guess at the map from the probe's world to the target's.
struct Candidate {
  AffineMap pose;
  double favour = 1;  // multiplies its evidence, to settle near ties
  Information information;
};

// One round of the search for a linear transform.
struct Round {
  int64_t points;
  int bins;
  bool stretches;    // true for an affine fit, false for a rigid one
  int evaluations;   // at most, for each candidate; with 0 they are only ranked
  double tolerance;  // as a share of the level's spacing
  size_t keeps;      // how many distinct candidates go on
};

// Two scans at one resolution, and where the probe is sampled.
struct LinearLevel {
  PlacedVolume probe, target;
  double spacing;
  std::function<std::vector<Vector3>(int64_t count)> scatter;
  Vector3 centre;  // of the probe's foreground
  double radius;   // its root mean square distance from there
};

// Returns the rotation by 2 atan(|v|) about v. It needs no function that C libraries round apart.
AffineMap cayleyRotation(const Vector3& v);

// Takes the candidates through the rounds, in one pass. Returns those that are kept, best first.
std::vector<Candidate> improve(Graph& graph, const LinearLevel& level, std::vector<Round> rounds,
                               std::vector<Candidate> candidates);

}  // namespace gput::ops
