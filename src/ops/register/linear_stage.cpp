#include "ops/register/linear_stage.h"

#include "ops/register/ascent.h"
#include "ops/register/whole_node.h"

namespace gput::ops {
namespace {

// Poses in one launch, which bounds the memory of their histograms.
constexpr size_t kMostPoses = 512;

// For Round::staysNear, in nats for each square voxel.
constexpr double kStiffness = 0.002;

double innerProduct(const AffineMap& a, const AffineMap& b) {
  double sum = dot(a.shift, b.shift);
  for (size_t i = 0; i < 3; ++i) sum += dot(a.columns[i], b.columns[i]);
  return sum;
}

// The small changes of a pose. A unit of any parameter moves the probe by about one voxel.
class Motions {
 public:
  Motions(const LinearLevel& level, bool stretches) : level_(level), stretches_(stretches) {}

  // The parameters are 3 shifts, 3 turns, 3 scales and 3 shears.
  [[nodiscard]] AffineMap of(const Ascent::Vector& p) const {
    const double angle = 1.2 * level_.spacing / level_.radius;
    AffineMap stretch;
    for (size_t i = 0; i < 3; ++i) {
      const size_t j = (i + 1) % 3;
      const size_t k = (i + 2) % 3;
      stretch.columns[i][i] += 1.4 * angle * p[6 + i];
      stretch.columns[j][k] = stretch.columns[k][j] = angle * p[9 + i];
    }
    AffineMap motion = cayleyRotation(angle / 2 * Vector3{p[3], p[4], p[5]}) * stretch;
    motion.shift =
        level_.centre - motion.ofVector(level_.centre) + level_.spacing * Vector3{p[0], p[1], p[2]};
    return motion;
  }

  [[nodiscard]] bool isFree(size_t parameter) const {
    constexpr std::array kInPlane{true, true, false, false, false, true};
    return (stretches_ || parameter < 6) &&
           (!level_.probe.grid.isFlat() || kInPlane[parameter % 6]);
  }

  // Returns a shift and a turn of two voxels each way, and some changes of size.
  [[nodiscard]] std::vector<AffineMap> around() const {
    std::vector<AffineMap> motions;
    for (size_t i = 0; i < 12; ++i) {
      Ascent::Vector away{};
      away[i / 2] = i % 2 == 0 ? 2 : -2;
      if (isFree(i / 2)) motions.push_back(of(away));
    }
    for (const double factor : {0.75, 0.87, 1.15}) {
      AffineMap resized = AffineMap::scaling({factor, factor, isFree(8) ? factor : 1});
      resized.shift = level_.centre - resized.ofVector(level_.centre);
      if (stretches_) motions.push_back(resized);
    }
    return motions;
  }

  // Reports the measure at the search's next parameters, which move `start`.
  void report(Ascent& ascent, const AffineMap& start, const Information& information) const {
    const auto valueAt = [&](const Ascent::Vector& p) {
      const AffineMap pose = start * of(p);
      return innerProduct(information.gradient, pose) - strainCost(pose);
    };
    constexpr double kDelta = 1.0 / 64;
    Ascent::Vector gradient{};
    for (size_t i = 0; i < gradient.size(); ++i) {
      if (!isFree(i)) continue;
      Ascent::Vector above = ascent.next();
      Ascent::Vector below = above;
      above[i] += kDelta;
      below[i] -= kDelta;
      gradient[i] = (valueAt(above) - valueAt(below)) / (2 * kDelta);
    }
    ascent.report(information.mutual - strainCost(start * of(ascent.next())), gradient);
  }

  // A weak prior, which holds the scale across a thin slab, and stops a head shrinking into a
  // brain. It fades at fine levels, where the images decide.
  [[nodiscard]] double strainCost(const AffineMap& pose) const {
    if (!stretches_) return 0;
    AffineMap strain = pose.transposed() * AffineMap{pose.columns};
    for (size_t i = 0; i < 3; ++i) strain.columns[i][i] -= 1;
    return level_.spacing / level_.radius * innerProduct(strain, strain);
  }

 private:
  const LinearLevel& level_;
  bool stretches_;
};

class LinearStage : public WholeNode {
 public:
  LinearStage(const LinearLevel& level, std::vector<Round> rounds,
              std::vector<Candidate> candidates)
      : WholeNode(std::array{level.probe.array, level.target.array}, std::ssize(rounds)),
        level_(level),
        rounds_(std::move(rounds)),
        candidates_(std::move(candidates)) {
    output = makeHeader(SampleType::UChar, {1});
  }

  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    return {kLinearScratchBytes};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Round& round = rounds_[work.part.stage];
    MutualInformation metric(device, work.inputs[0], level_.probe.grid, work.inputs[1],
                             level_.target.grid, level_.scatter(round.points), round.isRegional,
                             round.bins);
    const Motions motions(level_, round.stretches);
    if (round.looksAround) {
      for (const AffineMap& motion : motions.around())
        candidates_.push_back({candidates_[0].pose * motion});
    }
    for (size_t first = 0; first < candidates_.size(); first += kMostPoses) {
      const std::span some =
          std::span(candidates_).subspan(first, std::min(kMostPoses, candidates_.size() - first));
      climb(metric, motions, round, some);
      std::vector<WorldPose> poses;
      for (const Candidate& each : some) poses.push_back({each.pose, each.pose});
      auto candidate = some.begin();
      for (const Information& each : metric.measure(poses, false)) candidate++->information = each;
    }
    keepBest(motions, round);
  }

  std::vector<Candidate> value() { return std::move(candidates_); }

 private:
  static void climb(MutualInformation& metric, const Motions& motions, const Round& round,
                    std::span<Candidate> candidates) {
    std::vector<Ascent> ascents(candidates.size(),
                                Ascent(round.tolerance, round.staysNear ? kStiffness : 0));
    for (int evaluation = 0; evaluation < round.evaluations; ++evaluation) {
      std::vector<size_t> open;
      std::vector<WorldPose> poses;
      for (size_t i = 0; i < candidates.size(); ++i) {
        if (ascents[i].isDone()) continue;
        open.push_back(i);
        poses.push_back({candidates[i].pose * motions.of(ascents[i].next()), candidates[i].pose});
      }
      if (open.empty()) break;
      const std::vector<Information> results = metric.measure(poses, true);
      for (size_t i = 0; i < open.size(); ++i) {
        motions.report(ascents[open[i]], poses[i].start, results[i]);
      }
    }
    for (size_t i = 0; i < candidates.size(); ++i) {
      candidates[i].pose = candidates[i].pose * motions.of(ascents[i].best());
    }
  }

  void keepBest(const Motions& motions, const Round& round) {
    for (auto& [pose, information, evidence] : candidates_) {
      const auto& [overlap, mutual, chance, entropy, gradient] = information;
      evidence = (round.allowsLittleOverlap ? std::sqrt(overlap) : overlap) *
                 (mutual - chance - motions.strainCost(pose));
      // Near ties, as for a symmetric object, go to where the headers put the scans.
      if (level_.distance(pose, {}) < level_.radius / 8) evidence *= 1.02;
    }
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::evidence);
    std::vector<Candidate> kept{candidates_[0]};
    for (const Candidate& each : candidates_) {
      if (kept.size() == round.keeps || each.evidence < round.cutoff * kept[0].evidence) break;
      const auto isTwin = [&](const Candidate& better) {
        return level_.distance(each.pose, better.pose) <
               10 * std::max(0.01, round.tolerance) * level_.spacing;
      };
      if (std::ranges::none_of(kept, isTwin)) kept.push_back(each);
    }
    candidates_ = std::move(kept);
  }

  const LinearLevel& level_;
  std::vector<Round> rounds_;
  std::vector<Candidate> candidates_;
};

}  // namespace

double distanceBetween(const AffineMap& a, const AffineMap& b, const Vector3& centre,
                       double radius) {
  double squares = 0;
  for (size_t i = 0; i < 3; ++i) {
    const Vector3 apart = a.columns[i] - b.columns[i];
    squares += dot(apart, apart) / 3;
  }
  return radius * std::sqrt(squares) + length(a.ofPoint(centre) - b.ofPoint(centre));
}

AffineMap cayleyRotation(const Vector3& v) {
  AffineMap rotation;
  for (Vector3& column : rotation.columns) {
    const Vector3 across = cross(v, column);
    column = column + 2 / (1 + dot(v, v)) * (across + cross(v, across));
  }
  return rotation;
}

std::vector<Candidate> improve(Graph& graph, const LinearLevel& level, std::vector<Round> rounds,
                               std::vector<Candidate> candidates) {
  return graph.evaluate(LinearStage(level, std::move(rounds), std::move(candidates)),
                        std::array{level.probe.array, level.target.array});
}

}  // namespace gput::ops
