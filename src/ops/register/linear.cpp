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

// Near ties go to where the headers put the scans, as for a symmetric object.
const Candidate kAsStored{.favour = 1.03};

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
  std::vector<Candidate> settle(std::vector<Candidate> candidates, std::vector<Round> rounds = {}) {
    rounds.push_back({.points = 4200, .bins = 16, .evaluations = 12, .keeps = 12, .cutoff = 0.6});
    rounds.push_back({4200, 16, stretches_, 20, 0.02, 8, 0.7});
    return improve(graph_, levelAt(coarsest_), rounds, std::move(candidates));
  }

  // Returns the best optima among all likely poses, at the coarsest level.
  std::vector<Candidate> search() {
    const auto searchFrom = [&](std::vector<Candidate> starts, double leastOverlap) {
      return settle(std::move(starts),
                    {{.keeps = size_t(tune("K1", 192)), .enoughOverlap = leastOverlap},
                     {.evaluations = 8, .keeps = 24, .enoughOverlap = leastOverlap}});
    };
    std::vector<Candidate> starts =
        spreadStarts(probe_.foreground, target_.foreground, isFlat_, 0.35);
    starts.push_back(kAsStored);
    starts.push_back(
        {AffineMap::translation(target_.foreground.centre - probe_.foreground.centre)});
    std::vector<Candidate> found = searchFrom(std::move(starts), 1);
    if (likeness(found[0]) >= kSureLikeness) return found;
    // Each scan may show much that the other lacks.
    std::ranges::copy(searchFrom(spreadStarts(probe_.foreground, target_.foreground, isFlat_,
                                              tune("BEYOND", 1.6)),
                                 tune("ENOUGH", 0.35)),
                      std::back_inserter(found));
    return found;
  }

  // Takes the candidates up to the finest level, dropping those that fall behind.
  Candidate refine(std::vector<Candidate> candidates, bool looksAround) {
    const int kBins = tune("BINS", 24);
    const int64_t most = std::clamp<int64_t>(2 * std::llround(probe_.foreground.pointsAt(finest_)),
                                             4200, tune("POINTS", 1 << 17));
    double spacing = coarsest_;
    for (bool isFirst = true; isFirst || spacing > finest_; isFirst = false) {
      spacing = spacing / 2 < 1.4 * finest_ ? finest_ : spacing / 2;
      std::vector<Round> rounds;
      if (isFirst) {
        const int64_t points = std::min<int64_t>(most, tune("MID", 1 << 14));
        rounds = {{points, kBins, stretches_, 10, 0.05, 6, 0.85}};
        if (looksAround) rounds.push_back({points, kBins, stretches_, 16, 0.05, 6, 0.9, 1, true});
        rounds.push_back({std::min<int64_t>(most, 1 << 15), kBins, stretches_, 24, 0.01, 3, 0.95});
      } else {
        rounds = {{most, kBins, stretches_, 24, 0.01, 2, 0.98}};
      }
      if (spacing == finest_) rounds.push_back({most, kBins, stretches_, 30, 0.003});
      candidates = improve(graph_, levelAt(spacing), rounds, std::move(candidates));
    }
    if (tune("TRACE", 0) || tune("FIT", 0)) {
      const Candidate& c = candidates[0];
      fmt::print(stderr, "FIT like {:.3f} mi {:.3f} ov {:.2f}", likeness(c),
                 c.information.mutual - c.information.chance, c.information.overlap);
      for (double f : {0.5, 1.0}) {
        std::vector<Candidate> around;
        for (int i = 0; i < (isFlat_ ? 4 : 6); ++i) {
          Vector3 v{};
          v[i / 2] = (i % 2 ? f : -f) * coarsest_;
          around.push_back({c.pose * AffineMap::translation(v)});
        }
        around = improve(graph_, levelAt(finest_), {{most, kBins, false, 0, 0, 6}}, around);
        fmt::print(stderr, " |");
        for (auto& a : around) fmt::print(stderr, " {:.2f}", likeness(a) / likeness(c));
      }
      fmt::print(stderr, "\n");
    }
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
  std::vector<Candidate> candidates;
  if (params.start != Start::Anywhere) candidates = search.settle({kAsStored});
  if (params.start == Start::Anywhere ||
      (params.start == Start::LikelyAsStored && likeness(candidates[0]) < kSureLikeness)) {
    candidates = search.search();
  }
  const bool isUnsure = params.start != Start::AsStored && likeness(candidates[0]) < kSureLikeness;
  const Candidate best = search.refine(std::move(candidates), isUnsure);
  return probesMoving ? best.pose.inverse() : best.pose;
}

}  // namespace gput::ops
