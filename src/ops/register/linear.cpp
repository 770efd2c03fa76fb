#include "ops/register/linear.h"

#include "base/error.h"
#include "ops/register/start_poses.h"

namespace gput::ops {
namespace {

// The coarsest level has this many voxels in the probe's foreground, and is sampled once in each.
constexpr int64_t kCoarsePoints = 4200;

constexpr int64_t kMostPoints = 1 << 17;

// The share of the probe's information that the target explains: 1 for a copy with no blur or
// noise.
double likeness(const Candidate& candidate) {
  const auto& [overlap, mutual, chance, entropy, gradient] = candidate.information;
  return entropy > 0 ? (mutual - chance) / entropy : 0;
}

double strengthOf(const Candidate& candidate) {
  return candidate.information.overlap * likeness(candidate);
}

// Scans of one subject with one contrast have more likeness than this.
constexpr double kWeakLikeness = 0.3;
constexpr double kSureLikeness = 1.5 * kWeakLikeness;

// Throws NoFit if the fit has clearly failed. Two bodies always share some information, if only by
// their outlines. But for unrelated ones a quite different pose fits nearly as well.
void checkFit(const Candidate& best, double smoothLikeness, double rivalry, bool isAsPlaced,
              Start start) {
  const double overlap = best.information.overlap;
  const double strength = strengthOf(best);
  const char* const remedy =
      start >= Start::Near ? "check --initial, which maps points of the fixed image to the input"
                           : "check that they show the same thing, or give a start with --initial";
  if (overlap < 0.1 && start >= Start::Near) throw NoFit("the images do not overlap; {}", remedy);
  if (overlap < 0.1 || std::max(smoothLikeness, likeness(best)) < 0.05) {
    throw NoFit("the fit failed: the images have next to nothing in common; {}", remedy);
  }
  // Where the headers put the scans speaks for a pose, so there it may have a closer rival.
  if ((strength < 0.1 && rivalry > 0.55 + 4 * strength) ||
      (likeness(best) < kWeakLikeness && rivalry > 0.75 && !isAsPlaced)) {
    throw NoFit(
        "the fit failed: the images match poorly, and about as well in quite different poses; {}",
        remedy);
  }
  const double volume = determinantOf(best.pose);
  if (!(volume > 1.0 / 8 && volume < 8)) {
    throw NoFit(
        "the fit failed: it changes the volume {:.2g} times; check the spacings, or give a start "
        "with --initial",
        volume);
  }
}

// The air round the probe says where the target's body is not. But a blank round a much smaller
// body may hide the rest of it, as round a brain without its skull.
const VoxelSet& partToSample(const Foreground& probe, const Foreground& target) {
  return probe.body.volume < 0.75 * target.body.volume ? probe.measuredSurroundings
                                                       : probe.surroundings;
}

// Goes from a coarse level to the finest, with fewer candidates at each.
class LinearSearch {
 public:
  LinearSearch(Graph& graph, PreparedScan& probe, PreparedScan& target, bool stretches)
      : graph_(graph),
        probe_(probe),
        target_(target),
        sampled_(partToSample(probe.foreground, target.foreground)),
        stretches_(stretches),
        finest_(
            std::max(probe.pyramid.grid().finestSpacing(), target.pyramid.grid().finestSpacing())),
        spacing_(std::max(finest_, sampled_.spacingFor(kCoarsePoints /
                                                       (probe.pyramid.grid().isFlat() ? 4 : 1)))) {}

  Candidate run(Start start, const AffineMap& hint) {
    std::vector<Candidate> found = settle({{hint}}, true);
    const bool isSure = likeness(found[0]) > kSureLikeness && isNear(found[0], hint);
    const bool searches = start == Start::Anywhere || (start == Start::LikelyNear && !isSure);
    const auto search = [&](Reach reach) {
      if (!searches) return std::vector<Candidate>();
      return settle(
          startPoses(probe_.foreground.body, probe_.pyramid.grid(), target_.foreground.body, reach),
          reach == Reach::Apart);
    };
    for (const Reach reach : {Reach::Near, Reach::Apart})
      std::ranges::copy(search(reach), std::back_inserter(found));
    std::vector<Candidate> turned = search(Reach::Turned);

    halveSpacing();
    found = rank(std::move(found));
    // Bodies are nearly symmetric, so a great turn must be much the better fit.
    if (!turned.empty()) turned = rank(std::move(turned));
    if (!turned.empty() && turned[0].evidence > 1.3 * std::abs(found[0].evidence)) {
      found.insert(found.begin(), turned.begin(), turned.end());
    }
    const double rivalry = rivalryOf(found);
    const double smoothLikeness = likeness(found[0]);
    const Candidate best = polish(std::move(found), searches);
    checkFit(best, smoothLikeness, rivalry, isNear(best, hint), start);
    return best;
  }

  // Returns the best pose near one that is about right.
  Candidate refit(const AffineMap& pose) {
    halveSpacing();
    return polish(rank({{pose}}), false);
  }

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

  // Returns all the distinct optima near the candidates, best first.
  std::vector<Candidate> rank(std::vector<Candidate> found) {
    return improve(graph_, level(),
                   {fine({.points = 1 << 14, .evaluations = 12, .keeps = SIZE_MAX})},
                   std::move(found));
  }

  // Takes the leading candidates through the remaining levels.
  Candidate polish(std::vector<Candidate> found, bool mayLookAround) {
    const double least = found[0].evidence - 0.15 * std::abs(found[0].evidence);
    std::erase_if(found, [&](const Candidate& each) { return each.evidence < least; });

    // A weak match, as of two subjects, has a flat peak. Many bins or few points put ripples on it.
    const bool isWeak = likeness(found[0]) < kWeakLikeness;
    isStrong_ = !isWeak;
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
    const int64_t useful = 2 * std::llround(sampled_.pointsAt(finest_));
    round.points = std::min(round.points, std::max(kCoarsePoints, useful));
    // A weak match finds its place by one histogram, since regions would each find their own.
    round.isRegional = isStrong_ || round.staysNear;
    round.bins = isStrong_ ? 24 : (round.isRegional ? 12 : 16);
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

  bool isNear(const Candidate& candidate, const AffineMap& pose) {
    const LinearLevel at = level();
    return at.distance(candidate.pose, pose) < at.radius / 4;
  }

  void halveSpacing() { spacing_ = spacing_ < 2.8 * finest_ ? finest_ : spacing_ / 2; }

  LinearLevel level() {
    const VoxelSet& body = probe_.foreground.body;
    return {probe_.pyramid.level(probe_.pyramid.grid().coarsened(spacing_)),
            target_.pyramid.level(target_.pyramid.grid().coarsened(spacing_)),
            spacing_,
            [this](int64_t count) { return sampled_.scatter(count); },
            body.centre,
            std::max(spacing_, length(body.spread))};
  }

  Graph& graph_;
  PreparedScan& probe_;
  PreparedScan& target_;
  const VoxelSet& sampled_;
  bool stretches_;
  double finest_;   // spacing
  double spacing_;  // of the current level
  bool isStrong_ = false;
};

// The points lie in the scan that shows less, such as a slab or a brain without its skull. What
// only the other shows then has no say.
bool probesMoving(const PreparedScan& fixed, const PreparedScan& moving) {
  return moving.foreground.body.volume < 0.85 * fixed.foreground.body.volume;
}

}  // namespace

AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
                        Start start, const AffineMap& hint) {
  const bool swaps = probesMoving(fixed, moving);
  const auto searchFrom = [&](Start from) {
    return LinearSearch(graph, swaps ? moving : fixed, swaps ? fixed : moving, stretches)
        .run(from, swaps ? hint.inverse() : hint);
  };
  const auto fitsBetterElsewhere = [&](double strength) {
    try {
      return strengthOf(searchFrom(Start::Anywhere)) > 2 * strength;
    } catch (const NoFit&) {
      return false;
    }
  };
  const Candidate best = searchFrom(start);
  if (start == Start::NearButChecked && strengthOf(best) < kWeakLikeness &&
      fitsBetterElsewhere(strengthOf(best))) {
    throw NoFit(
        "the fit failed: the images match poorly near --initial, and much better without it");
  }
  return swaps ? best.pose.inverse() : best.pose;
}

Refit refit(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
            const AffineMap& near) {
  const bool swaps = probesMoving(fixed, moving);
  const Candidate best =
      LinearSearch(graph, swaps ? moving : fixed, swaps ? fixed : moving, stretches)
          .refit(swaps ? near.inverse() : near);
  return {swaps ? best.pose.inverse() : best.pose, likeness(best) > kSureLikeness};
}

}  // namespace gput::ops
