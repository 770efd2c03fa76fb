#include "ops/register/linear.h"

#include "base/error.h"
#include "ops/register/linear_stage.h"
#include "ops/register/tune.h"

namespace gput::ops {
namespace {

// The coarsest level has this many voxels in the probe's foreground.
constexpr int64_t kCoarseVoxels = 4096;

// The radical inverse of `index`, moved to lie between -1 and 1: one coordinate of Halton's points.
double halton(int64_t index, int base) {
  double value = 0;
  for (double digit = 2.0 / base; index > 0; index /= base, digit /= base) {
    value += digit * static_cast<double>(index % base);
  }
  return value - 1;
}

// Returns poses that turn the probe every way, by up to 44 degrees, and slide it to wherever it may
// fit in the target, and `beyond` that by a share of its radius.
std::vector<Candidate> spreadStarts(const Foreground& probe, const Foreground& target, bool isFlat,
                                    double beyond) {
  const int64_t kStarts = tune("STARTS", 4096);
  const double kTangentOfHalf = tune("TURN", 0.4);
  std::vector<Candidate> starts;
  for (int64_t i = 1; std::ssize(starts) < kStarts; ++i) {
    Vector3 axis{halton(i, 2), halton(i, 3), halton(i, 5)};
    Vector3 slide{halton(i, 7), halton(i, 11), halton(i, 13)};
    if (isFlat) axis[0] = axis[1] = slide[2] = 0;
    if (length(axis) > 1 || length(slide) > 1.2) continue;
    // Half of them stay nearer the centre, where most answers are.
    const double reach = starts.size() % 2 == 0 ? 0.5 : 1;
    for (size_t k = 0; k < 3; ++k) {
      const double room = 1.7 * std::abs(target.spread[k] - probe.spread[k]);
      slide[k] *= reach * (room + beyond * length(probe.spread));
    }
    AffineMap pose = cayleyRotation(kTangentOfHalf * axis);
    pose.shift = target.centre + slide - pose.ofVector(probe.centre);
    starts.push_back({pose});
  }
  return starts;
}

// The share of the probe's information that the target explains: 1 for a copy with no blur or
// noise.
double likeness(const Candidate& candidate) {
  const Information& information = candidate.information;
  return information.entropy > 0 ? (information.mutual - information.chance) / information.entropy
                                 : 0;
}

// Scans of one subject with one contrast reach this at the coarsest level. A wrong pose does not.
constexpr double kSureLikeness = 0.45;

bool isSure(const std::vector<Candidate>& candidates) {
  return std::ranges::any_of(candidates, [](const Candidate& each) {
    return likeness(each) >= kSureLikeness && each.information.overlap > 0.7;
  });
}

class LinearSearch {
 public:
  LinearSearch(Graph& graph, PreparedScan& probe, PreparedScan& target, bool stretches)
      : graph_(graph),
        probe_(probe),
        target_(target),
        stretches_(stretches),
        isFlat_(probe.pyramid.grid().isFlat()),
        finest_(tune("FINEST", 1) * std::max(probe.pyramid.grid().finestSpacing(),
                                             target.pyramid.grid().finestSpacing())),
        coarsest_(
            std::max(finest_, probe.foreground.spacingFor(kCoarseVoxels / (isFlat_ ? 4 : 1)))) {}

  // Returns the optima that are nearest to these poses, at the coarsest level.
  std::vector<Candidate> settle(std::vector<Candidate> starts, bool allowsLittleOverlap) {
    std::vector<Round> rounds;
    if (starts.size() > 1) rounds = {{.keeps = 192}, {.evaluations = 8, .keeps = 24}};
    rounds.push_back({.points = 4200, .bins = 16, .evaluations = 12, .keeps = 12});
    rounds.push_back({4200, 16, stretches_, 20, 0.02, 8});
    for (Round& round : rounds) round.allowsLittleOverlap = allowsLittleOverlap;
    return improve(graph_, levelAt(coarsest_), rounds, std::move(starts));
  }

  // Adds the best optima among all likely poses, at the coarsest level.
  void search(std::vector<Candidate>& found) {
    for (const bool isWide : {false, true}) {
      std::ranges::copy(settle(spreadStarts(probe_.foreground, target_.foreground, isFlat_,
                                            isWide ? tune("BEYOND", 1.6) : 0.35),
                               isWide),
                        std::back_inserter(found));
      if (isSure(found)) return;
    }
  }

  // Takes the candidates up to the finest level, dropping those that fall behind.
  Candidate refine(std::vector<Candidate> candidates) {
    const int kBins = tune("BINS", 24);
    const int64_t most = std::clamp<int64_t>(2 * std::llround(probe_.foreground.pointsAt(finest_)),
                                             4200, tune("POINTS", 1 << 17));
    const auto halved = [&](double spacing) {
      return spacing < 2.8 * finest_ ? finest_ : spacing / 2;
    };
    double spacing = halved(coarsest_);
    const LinearLevel middle = levelAt(spacing);
    const int64_t few = std::min<int64_t>(most, tune("MID", 1 << 14));
    const bool hasSearched = candidates.size() > 1;
    candidates =
        improve(graph_, middle, {{few, kBins, stretches_, 12, 0.05, SIZE_MAX}}, candidates);
    const Candidate best = candidates[0];
    double rival = 0;
    for (auto& c : candidates)
      if (middle.distance(c.pose, best.pose) > 0.6 * middle.radius)
        rival = std::max(rival, c.evidence / best.evidence);
    std::erase_if(candidates,
                  [&](const Candidate& each) { return each.evidence < 0.85 * best.evidence; });
    if (candidates.empty()) candidates = {best};

    std::vector<Round> rounds;
    const bool isWeak = hasSearched && likeness(best) < 0.17;
    if (isWeak)
      rounds.resize(tune("LOOKS", 1), {few, kBins, stretches_, 20, 0.03, 6, 0.9, true, true});
    rounds.push_back({std::min<int64_t>(most, 1 << 15), kBins, stretches_, 40, 0.005, 3, 0.95});
    while (true) {
      if (spacing == finest_ && isWeak && tune("FL", 1)) {
        const int64_t n = std::min<int64_t>(most, tune("FP", 1 << 15));
        rounds = {{n, kBins, stretches_, 30, 0.02, 3, 0.95}};
        rounds.resize(1 + tune("FL", 1), {n, kBins, stretches_, 30, 0.02, 3, 0.95, true, true});
        rounds.push_back({n, kBins, stretches_, 40, 0.003});
      }
      if (spacing == finest_) rounds.push_back({most, kBins, stretches_, 50, 0.002});
      candidates = improve(graph_, levelAt(spacing), rounds, std::move(candidates));
      if (spacing == finest_) break;
      spacing = halved(spacing);
      rounds = {{most, kBins, stretches_, 50, 0.005, 2, 0.97}};
    }
    if (tune("FIT", 0))
      fmt::print(stderr, "FIT mid {:.3f} fine {:.3f} mi {:.3f} ov {:.2f} rival {:.2f}\n",
                 likeness(best), likeness(candidates[0]), best.evidence, best.information.overlap,
                 rival);
    return candidates[0];
  }

 private:
  LinearLevel levelAt(double spacing) {
    const Foreground& body = probe_.foreground;
    return {probe_.pyramid.level(probe_.pyramid.grid().coarsened(spacing)),
            target_.pyramid.level(target_.pyramid.grid().coarsened(spacing)),
            spacing,
            [&](int64_t count) { return body.scatter(count); },
            body.centre,
            std::max(spacing, length(body.spread))};
  }

  Graph& graph_;
  PreparedScan& probe_;
  PreparedScan& target_;
  bool stretches_;
  bool isFlat_;
  double finest_, coarsest_;  // spacings
};

}  // namespace

AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                        const LinearParams& params) {
  // The points lie in the scan that shows less, such as a slab or a brain without its skull. What
  // only the other shows then has no say.
  const bool probesMoving = moving.foreground.volume < 0.85 * fixed.foreground.volume;
  LinearSearch search(graph, probesMoving ? moving : fixed, probesMoving ? fixed : moving,
                      params.stretches);
  std::vector<Candidate> candidates = search.settle({Candidate{}}, true);
  if (params.start == Start::Anywhere ||
      (params.start == Start::LikelyAsStored && !isSure(candidates))) {
    search.search(candidates);
  }
  const Candidate best = search.refine(std::move(candidates));
  return probesMoving ? best.pose.inverse() : best.pose;
}

}  // namespace gput::ops
