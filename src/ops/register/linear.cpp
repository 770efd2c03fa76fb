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

// Returns poses that turn the probe every way within `turn` (the tangent of half the angle), and
// slide it to wherever it may fit in the target.
std::vector<Candidate> spreadStarts(const Foreground& probe, const Foreground& target, bool isFlat,
                                    int64_t count, double turn) {
  std::vector<Candidate> starts;
  const double radius = length(probe.spread);
  for (int64_t i = 1; std::ssize(starts) < count; ++i) {
    Vector3 axis{halton(i, 2), halton(i, 3), halton(i, 5)};
    Vector3 slide{halton(i, 7), halton(i, 11), halton(i, 13)};
    if (isFlat) axis[0] = axis[1] = slide[2] = 0;
    if (length(axis) > 1) continue;
    // Half of them stay near the centre, where most answers are.
    const double reach = starts.size() % 2 == 0 ? 0.4 : 1;
    for (size_t k = 0; k < 3; ++k) {
      slide[k] *= reach * (1.7 * std::abs(target.spread[k] - probe.spread[k]) + 0.35 * radius);
    }
    AffineMap pose = cayleyRotation(turn * axis);
    pose.shift = target.centre + slide - pose.ofVector(probe.centre);
    starts.push_back({pose});
  }
  return starts;
}

}  // namespace

AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                        const LinearParams& params) {
  // The points lie in the scan that shows less, such as a slab or a brain without its skull. What
  // only the other shows then has no say.
  const bool probesMoving = moving.foreground.volume < 0.85 * fixed.foreground.volume;
  PreparedScan& probe = probesMoving ? moving : fixed;
  PreparedScan& target = probesMoving ? fixed : moving;
  const Foreground& body = probe.foreground;
  const bool isFlat = probe.pyramid.grid().isFlat();
  const auto levelAt = [&](double spacing) {
    return LinearLevel{probe.pyramid.level(probe.pyramid.grid().coarsened(spacing)),
                       target.pyramid.level(target.pyramid.grid().coarsened(spacing)),
                       spacing,
                       [&](int64_t count) { return body.scatter(count); },
                       body.centre,
                       std::max(spacing, length(body.spread))};
  };
  const double finest = tune("FINEST", 1) * std::max(probe.pyramid.grid().finestSpacing(),
                                                     target.pyramid.grid().finestSpacing());
  double spacing = std::max(finest, body.spacingFor(isFlat ? kCoarseVoxels / 4 : kCoarseVoxels));
  const bool stretches = params.stretches;
  if (tune("TRACE", 0))
    fmt::print(stderr, "probesMoving {} vol {:.0f} {:.0f}\n", probesMoving,
               fixed.foreground.volume / 1000, moving.foreground.volume / 1000);

  constexpr double kFavour = 1.03;
  std::vector<Candidate> candidates{{.favour = kFavour}};
  std::vector<Round> rounds;
  if (params.searches) {
    candidates.push_back({AffineMap::translation(target.foreground.centre - body.centre), 1.01});
    std::ranges::copy(
        spreadStarts(body, target.foreground, isFlat, tune("STARTS", 4096), tune("TURN", 0.4)),
        std::back_inserter(candidates));
    rounds = {{1100, 12, false, 0, 0, size_t(tune("K1", 192))},
              {1100, 12, false, 8, 0.1, size_t(tune("K2", 32))}};
  }
  rounds.push_back({4200, 16, false, 12, 0.05, 8});
  rounds.push_back({4200, 16, stretches, 20, 0.02, 4});
  candidates = improve(graph, levelAt(spacing), rounds, std::move(candidates));

  const int bins = tune("BINS", 24);
  for (int64_t points = 1 << 15; spacing > finest; points = tune("POINTS", 1 << 17)) {
    spacing = spacing / 2 < 1.4 * finest ? finest : spacing / 2;
    rounds = {{points, bins, stretches, 30, 0.01, 1}};
    if (spacing == finest)
      rounds.push_back({int64_t(tune("POINTS", 1 << 17)), bins, stretches, 30, 0.003, 1});
    candidates = improve(graph, levelAt(spacing), rounds, std::move(candidates));
  }
  return probesMoving ? candidates[0].pose.inverse() : candidates[0].pose;
}

}  // namespace gput::ops
