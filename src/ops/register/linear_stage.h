#pragma once

#include "ops/register/mutual_information.h"

namespace gput::ops {

// The most that a round takes for its points and histograms.
inline constexpr int64_t kLinearScratchBytes = 3 * kMiB;

// A guess at the map from the probe's world to the target's.
struct Candidate {
  AffineMap pose;
  Information information;
  double evidence = 0;  // by which the last round ranked it
};

// One round of the search for a linear transform.
struct Round {
  int64_t points = 1100;
  int bins = 12;
  bool stretches = false;   // true for an affine fit, false for a rigid one
  int evaluations = 0;      // at most, for each candidate; with 0 they are only ranked
  double tolerance = 0.05;  // as a share of the level's spacing

  // At most this many distinct candidates go on, with at least this share of the best's evidence.
  size_t keeps = 1;
  double cutoff = 0;

  // Evidence grows with the overlap, or if this is true only with its square root.
  bool allowsLittleOverlap = true;

  // True for a histogram in each region, and false for one in all.
  bool isRegional = false;

  // True to start also from several voxels round the best candidate.
  bool looksAround = false;

  // True to pull gently toward each start. A sharp peak does not feel it, but on a flat one the
  // pose stays where the smoother level put it.
  bool staysNear = false;
};

// Roughly how far apart two maps put the points that lie about `radius` from `centre`.
double distanceBetween(const AffineMap& a, const AffineMap& b, const Vector3& centre,
                       double radius);

// Two scans at one resolution, and where the probe is sampled.
struct LinearLevel {
  PlacedVolume probe, target;
  double spacing;
  std::function<std::vector<Vector3>(int64_t count)> scatter;
  Vector3 centre;  // of the probe's foreground
  double radius;   // its root mean square distance from there

  [[nodiscard]] double distance(const AffineMap& a, const AffineMap& b) const {
    return distanceBetween(a, b, centre, radius);
  }
};

// Returns the rotation by 2 atan(|v|) about v. It needs no function that C libraries round apart.
AffineMap cayleyRotation(const Vector3& v);

// Takes the candidates through the rounds, in one pass. Returns those that are kept, best first.
std::vector<Candidate> improve(Graph& graph, const LinearLevel& level, std::vector<Round> rounds,
                               std::vector<Candidate> candidates);

}  // namespace gput::ops
