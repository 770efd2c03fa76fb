#include "ops/register/linear.h"

#include "base/error.h"
#include "ops/register/linear_stage.h"

namespace gput::ops {
namespace {

// The coarsest level has this many voxels in the probe's foreground, and is sampled once in each.
constexpr int64_t kCoarsePoints = 4200;

constexpr int64_t kMostPoints = 1 << 17;

// The radical inverse of `index`, moved to lie between -1 and 1: one coordinate of Halton's points.
double halton(int64_t index, int base) {
  double value = 0;
  for (double digit = 2.0 / base; index > 0; index /= base, digit /= base) {
    value += digit * static_cast<double>(index % base);
  }
  return value - 1;
}

// Returns poses that turn the probe every way, by up to 44 degrees, and slide it to wherever it may
// fit in the target. With `isWide`, it also slides most of the way out along one of its axes.
std::vector<Candidate> spreadStarts(const PreparedScan& scan, const Foreground& target,
                                    bool isWide) {
  constexpr int64_t kStarts = 4096;
  constexpr double kTangentOfHalf = 0.4;
  const Foreground& probe = scan.foreground;
  const PlacedGrid& grid = scan.pyramid.grid();
  const double radius = length(probe.spread);
  std::vector<Candidate> starts;
  for (int64_t i = 1; std::ssize(starts) < kStarts; ++i) {
    Vector3 axis{halton(i, 2), halton(i, 3), halton(i, 5)};
    Vector3 slide{halton(i, 7), halton(i, 11), halton(i, 13)};
    if (grid.isFlat()) axis[0] = axis[1] = slide[2] = 0;
    if (length(axis) > 1 || length(slide) > 1.2) continue;
    // Half of them stay nearer the centre, where most answers are.
    const double reach = isWide || starts.size() % 2 == 0 ? 0.5 : 1;
    for (size_t k = 0; k < 3; ++k) {
      slide[k] *= reach * (1.7 * std::abs(target.spread[k] - probe.spread[k]) + 0.35 * radius);
    }
    AffineMap pose = cayleyRotation(kTangentOfHalf * axis);
    const Vector3 outward = unit(grid.toWorld.columns[starts.size() % grid.dimensions()]);
    const double out = isWide ? 1.3 * radius * halton(i, 17) : 0;
    pose.shift = target.centre + slide - pose.ofVector(probe.centre + out * outward);
    starts.push_back({pose});
  }
  return starts;
}

// The share of the probe's information that the target explains: 1 for a copy with no blur or
// noise.
double likeness(const Candidate& candidate) {
  const auto& [overlap, mutual, chance, entropy, gradient] = candidate.information;
  return entropy > 0 ? (mutual - chance) / entropy : 0;
}

// True if a candidate fits as well, at the coarsest level, as only the right pose of two scans with
// one contrast does.
bool isSure(const std::vector<Candidate>& candidates) {
  return std::ranges::any_of(candidates, [](const Candidate& each) {
    return likeness(each) >= 0.45 && each.information.overlap > 0.7;
  });
}

// Throws Error if the fit has clearly failed. Two bodies always share some information, if only by
// their outlines. But for unrelated ones a quite different pose fits nearly as well.
void checkFit(const Candidate& best, double smoothLikeness, double rivalry, Start start) {
  const double overlap = best.information.overlap;
  const double strength = overlap * likeness(best);
  const char* const remedy =
      start == Start::AsStored
          ? "check --initial, which maps points of the fixed image to the input"
          : "check that they show the same thing, or give a start with --initial";
  if (overlap < 0.1 && start == Start::AsStored)
    throw Error("the images do not overlap; {}", remedy);
  if (overlap < 0.1 || std::max(smoothLikeness, likeness(best)) < 0.05) {
    throw Error("the fit failed: the images have next to nothing in common; {}", remedy);
  }
  if (strength < 0.1 && rivalry > 0.55 + 4 * strength) {
    throw Error(
        "the fit failed: the images match poorly, and about as well in quite different poses; {}",
        remedy);
  }
  const auto& [x, y, z] = best.pose.columns;
  const double volume = dot(x, cross(y, z));
  if (!(volume > 1.0 / 8 && volume < 8)) {
    throw Error(
        "the fit failed: it changes the volume {:.2g} times; check the spacings, or give a start "
        "with --initial",
        volume);
  }
}

// Goes from a coarse level to the finest, with fewer candidates at each.
class LinearSearch {
 public:
  LinearSearch(Graph& graph, PreparedScan& probe, PreparedScan& target, bool stretches)
      : graph_(graph),
        probe_(probe),
        target_(target),
        stretches_(stretches),
        finest_(
            std::max(probe.pyramid.grid().finestSpacing(), target.pyramid.grid().finestSpacing())),
        spacing_(std::max(finest_, probe.foreground.spacingFor(
                                       kCoarsePoints / (probe.pyramid.grid().isFlat() ? 4 : 1)))) {}

  Candidate run(Start start) {
    std::vector<Candidate> found = settle({Candidate{}}, true);
    const bool searches =
        start == Start::Anywhere || (start == Start::LikelyAsStored && !isSure(found));
    // The second search is for scans that each show much that the other lacks.
    for (const bool isWide : {false, true}) {
      if (!searches || (isWide && isSure(found))) break;
      const std::vector<Candidate> more =
          settle(spreadStarts(probe_, target_.foreground, isWide), isWide);
      found.insert(found.end(), more.begin(), more.end());
    }

    found = rank(std::move(found));
    const double rivalry = rivalryOf(found);
    const double smoothLikeness = likeness(found[0]);
    const Candidate best = polish(std::move(found), searches);
    checkFit(best, smoothLikeness, rivalry, start);
    return best;
  }

  // Returns the best pose near one that is about right.
  Candidate refit(const AffineMap& pose) { return polish(rank({{pose}}), false); }

 private:
  // Returns the best optima near these poses, at the coarsest level.
  std::vector<Candidate> settle(std::vector<Candidate> starts, bool allowsLittleOverlap) {
    std::vector<Round> rounds;
    if (starts.size() > 1) rounds = {{.keeps = 192}, {.evaluations = 8, .keeps = 24}};
    rounds.push_back({.points = kCoarsePoints, .bins = 16, .evaluations = 12, .keeps = 12});
    rounds.push_back({kCoarsePoints, 16, stretches_, 20, 0.02, 8});
    for (Round& round : rounds) round.allowsLittleOverlap = allowsLittleOverlap;
    return improve(graph_, level(), rounds, std::move(starts));
  }

  // Goes on to the second level, and returns all the distinct optima there, best first.
  std::vector<Candidate> rank(std::vector<Candidate> found) {
    halveSpacing();
    return improve(graph_, level(),
                   {fine({.points = 1 << 14, .evaluations = 12, .keeps = SIZE_MAX})},
                   std::move(found));
  }

  // Takes the leading candidates through the remaining levels.
  Candidate polish(std::vector<Candidate> found, bool mayLookAround) {
    const double least = found[0].evidence - 0.15 * std::abs(found[0].evidence);
    std::erase_if(found, [&](const Candidate& each) { return each.evidence < least; });

    // A weak match, as of two subjects, has a flat peak. Many bins or few points put ripples on it.
    const bool isWeak = likeness(found[0]) < 0.25;
    if (!isWeak) bins_ = 24;
    std::vector<Round> rounds;
    if (isWeak && mayLookAround) {
      rounds = {fine(
          {.points = 1 << 14, .evaluations = 20, .keeps = 6, .cutoff = 0.9, .looksAround = true})};
    }
    rounds.push_back(fine(
        {.points = 1 << 15, .evaluations = 30, .tolerance = 0.01, .keeps = 4, .cutoff = 0.93}));
    if (isWeak) {
      rounds.resize(rounds.size() + 2, fine({.points = kMostPoints,
                                             .evaluations = 40,
                                             .tolerance = 0.002,
                                             .keeps = 3,
                                             .cutoff = 0.97}));
    }
    while (spacing_ > finest_) {
      found = improve(graph_, level(), rounds, found);
      halveSpacing();
      rounds = {fine({.points = kMostPoints,
                      .evaluations = 50,
                      .tolerance = 0.005,
                      .keeps = 2,
                      .cutoff = 0.95,
                      .staysNear = true})};
    }
    rounds.push_back(
        fine({.points = kMostPoints, .evaluations = 50, .tolerance = 0.002, .staysNear = true}));
    return improve(graph_, level(), rounds, found)[0];
  }

  // Completes a round of a finer level.
  [[nodiscard]] Round fine(Round round) const {
    const int64_t useful = 2 * std::llround(probe_.foreground.pointsAt(finest_));
    round.points = std::min(round.points, std::max(kCoarsePoints, useful));
    round.bins = bins_;
    round.stretches = stretches_;
    return round;
  }

  // Returns the most evidence for a pose far from the first, as a share of the first's.
  double rivalryOf(const std::vector<Candidate>& ranked) {
    const LinearLevel at = level();
    const auto rival = std::ranges::find_if(ranked, [&](const Candidate& each) {
      return at.distance(each.pose, ranked[0].pose) > 0.6 * at.radius;
    });
    return rival == ranked.end() ? 0 : rival->evidence / ranked[0].evidence;
  }

  void halveSpacing() { spacing_ = spacing_ < 2.8 * finest_ ? finest_ : spacing_ / 2; }

  LinearLevel level() {
    const Foreground& body = probe_.foreground;
    return {probe_.pyramid.level(probe_.pyramid.grid().coarsened(spacing_)),
            target_.pyramid.level(target_.pyramid.grid().coarsened(spacing_)),
            spacing_,
            [&](int64_t count) { return body.scatter(count); },
            body.centre,
            std::max(spacing_, length(body.spread))};
  }

  Graph& graph_;
  PreparedScan& probe_;
  PreparedScan& target_;
  bool stretches_;
  double finest_;   // spacing
  double spacing_;  // of the current level
  int bins_ = 10;
};

// The points lie in the scan that shows less, such as a slab or a brain without its skull. What
// only the other shows then has no say.
bool probesMoving(const PreparedScan& fixed, const PreparedScan& moving) {
  return moving.foreground.volume < 0.85 * fixed.foreground.volume;
}

}  // namespace

AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
                        Start start) {
  return probesMoving(fixed, moving)
             ? LinearSearch(graph, moving, fixed, stretches).run(start).pose.inverse()
             : LinearSearch(graph, fixed, moving, stretches).run(start).pose;
}

AffineMap refitAffine(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                      const AffineMap& near) {
  return probesMoving(fixed, moving)
             ? LinearSearch(graph, moving, fixed, true).refit(near.inverse()).pose.inverse()
             : LinearSearch(graph, fixed, moving, true).refit(near).pose;
}

}  // namespace gput::ops
