// Shading spreads the values of each tissue. So, as in N3 and N4, the log of the field is the cubic
// B-spline whose removal sharpens the histogram of log values. The fit minimises that histogram's
// entropy plus the spline's thin-plate and membrane energies. It starts with a stiff spline and a
// wider Parzen window, so that strong fields converge, and relaxes both in stages.
//
// Entropy also falls when a field brightens the parts that are rich in edges, such as the cortex,
// towards the plain parts. To deny it that, samples are grouped by their contrast with their
// neighbours, which shading hardly changes, and each group has its own histogram.

#include "ops/restore/bias_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "ops/restore/bias_entropy.h"
#include "ops/restore/bias_spline.h"

namespace gput::ops {
namespace {

constexpr double kMostBiasSamples = 100000;
constexpr size_t kFewestBiasSamples = 8;
constexpr int64_t kMostBiasNodes = 48;
constexpr size_t kMostBiasGroups = 32;
constexpr size_t kFewestInBiasGroup = 500;
constexpr double kBiasLogRange = 3;  // samples further than this from the tissue's level are unused
constexpr double kBiasLogBackground = -2.3;
constexpr double kBiasSpans = 6;  // along the body's longest side
constexpr int kBiasRounds = 7;    // in each stage
constexpr double kBiasMomentum = 0.6;
constexpr double kBiasOverstep = 1.4;  // since the curvature is an upper bound
constexpr double kMembraneWeight = 2e-4;
constexpr double kThinPlateWeight = 1.2e-3;

// A field that bends more than this is not all anatomy, so a last stage lets it bend further.
constexpr double kUsualBending = 60;
constexpr double kLeastRelaxation = 0.05;

struct BiasStage {
  double stiffness;
  double bandwidth;
};

// A wider or looser start would merge tissues that lie apart. A narrower one would take the steps
// of integer values for tissues.
constexpr std::array<BiasStage, 6> kBiasStages{
    {{400, 0.027}, {100, 0.025}, {30, 0.023}, {10, 0.021}, {3, 0.02}, {1, 0.01}}};

double smoothRamp(double x, double low, double high) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// Is `x` between `low` and `high`, and levels off within `margin` beyond them.
double softClamp(double x, double low, double high, double margin) {
  const double inside = std::clamp(x, low, high);
  return inside + margin * std::tanh((x - inside) / margin);
}

double biasDot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The typical value of tissue is the mean of the values above half of it. The top 0.5% are clipped.
double tissueLevel(std::vector<double> values) {
  const auto top = values.end() - 2 - std::ssize(values) / 200;
  std::ranges::nth_element(values, top);
  const double cap = *top;
  for (double& value : values) value = std::min(value / cap, 1.0);
  double level = biasDot(values, values) / std::accumulate(values.begin(), values.end(), 0.0);
  for (int round = 0; round < 8; ++round) {
    double total = 0;
    double count = 0;
    for (const double value : values) {
      total += value > level / 2 ? value : 0;
      count += value > level / 2 ? 1 : 0;
    }
    level = total / count;
  }
  return level * cap;
}

std::vector<BiasSample> usableBiasSamples(std::span<const double> values, bool isMasked) {
  const auto isUsable = [](double value) { return value > 0 && std::isfinite(value); };
  std::vector<double> usable;
  std::ranges::copy_if(values, std::back_inserter(usable), isUsable);
  if (usable.size() < kFewestBiasSamples) return {};
  std::vector<BiasSample> samples;
  samples.reserve(usable.size());
  const double level = tissueLevel(std::move(usable));
  for (size_t index = 0; index < values.size(); ++index) {
    if (!isUsable(values[index])) continue;
    const double raw = std::log(values[index] / level);
    if (raw > (isMasked ? -kBiasLogRange : kBiasLogBackground) && raw < kBiasLogRange)
      samples.push_back({.index = index, .raw = raw});
  }
  return samples;
}

// Smooth shading leaves many distinct values, so an image of very few has none.
bool hasFewValues(std::span<const BiasSample> samples) {
  std::set<double> values;
  for (const BiasSample& sample : samples) {
    values.insert(sample.raw);
    if (values.size() > 6) return false;
  }
  return true;
}

class BiasFitter {
 public:
  BiasFitter(std::vector<BiasSample> samples, const BiasLattice& lattice)
      : samples_(std::move(samples)), lattice_(lattice) {
    for (size_t axis = 0; axis < 3; ++axis)
      strides_[axis + 1] = strides_[axis] * lattice[axis].count;
    placeKnots();
    groupByContrast();
  }

  std::vector<double> fit(bool isMasked) {
    const auto atSamples = [&](size_t axis) {
      const BiasAxis& own = lattice_[axis];
      return basisAt(axis, own.first, static_cast<double>(own.step), own.count);
    };
    const SplineGrid grid{atSamples(0), atSamples(1), atSamples(2)};
    coefficients_.resize(grid[0].functions * grid[1].functions * grid[2].functions);
    if (hasFewValues(samples_)) return fieldAtNodes();
    const auto take = [&](const BiasStage& stage, double relaxation) {
      // Few samples call for a stiffer spline and a wider window.
      const double count = weigh(isMasked);
      const double stiffness = (1 + 300 / count) * relaxation;
      const double widening = std::max(1.0, std::pow(10000 / count, 0.2));
      const SplineMatrix penalty = penaltyOn(grid, kMembraneWeight * stiffness,
                                             kThinPlateWeight * stiffness * stage.stiffness);
      sharpen(grid, penalty, stage.bandwidth * widening);
    };
    for (const BiasStage& stage : kBiasStages) take(stage, 1);
    const double bending = biasDot(coefficients_, penaltyOn(grid, 0, 1).times(coefficients_));
    if (const double share = kUsualBending / bending; share > 0 && share < 1)
      take(kBiasStages.back(), std::max(kLeastRelaxation, share * share));
    return fieldAtNodes();
  }

 private:
  int64_t placeOf(const BiasSample& sample, size_t axis) const {
    return static_cast<int64_t>(sample.index / strides_[axis]) % lattice_[axis].count;
  }

  // The knots make cubic cells that cover the samples' bounding box.
  void placeKnots() {
    std::array<double, 3> sides{};
    for (size_t axis = 0; axis < 3; ++axis) {
      const BiasAxis& own = lattice_[axis];
      int64_t low = own.count;
      int64_t high = 0;
      for (const BiasSample& sample : samples_) {
        low = std::min(low, placeOf(sample, axis));
        high = std::max(high, placeOf(sample, axis));
      }
      sides[axis] = static_cast<double>((high - low) * own.step) * own.spacing;
      centres_[axis] = static_cast<double>(2 * own.first + (low + high) * own.step) / 2;
    }
    const double width = std::ranges::max(sides) / kBiasSpans;
    for (size_t axis = 0; axis < 3; ++axis) {
      if (sides[axis] == 0) continue;
      spans_[axis] = static_cast<size_t>(std::max(1.0, std::ceil(sides[axis] / width - 1e-6)));
      spansPerVoxel_[axis] = lattice_[axis].spacing / width;
    }
  }

  // The basis at evenly spaced voxel positions. Beyond the knots, it levels off.
  SplineBasis basisAt(size_t axis, int64_t first, double step, int64_t count) const {
    const auto end = static_cast<double>(spans_[axis]);
    std::vector<double> places(count);
    for (int64_t i = 0; i < count; ++i) {
      const double voxel = static_cast<double>(first) + step * static_cast<double>(i);
      places[i] = softClamp((voxel - centres_[axis]) * spansPerVoxel_[axis] + end / 2, 0, end, 0.5);
    }
    return {places, spans_[axis]};
  }

  // The groups are of equal size, but for ties.
  void groupByContrast() {
    std::vector<double> logs(strides_[3], -kBiasLogRange);
    for (const BiasSample& sample : samples_) logs[sample.index] = sample.raw;
    std::vector<double> contrasts(samples_.size());
    for (size_t i = 0; i < samples_.size(); ++i) {
      const BiasSample& sample = samples_[i];
      for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t place = placeOf(sample, axis);
        if (place > 0)
          contrasts[i] += std::pow(logs[sample.index - strides_[axis]] - sample.raw, 2);
        if (place + 1 < lattice_[axis].count)
          contrasts[i] += std::pow(logs[sample.index + strides_[axis]] - sample.raw, 2);
      }
    }
    std::vector<double> sorted = contrasts;
    std::ranges::sort(sorted);
    groups_ = std::clamp<size_t>(samples_.size() / kFewestInBiasGroup, 1, kMostBiasGroups);
    for (size_t group = 1; group < groups_; ++group) {
      // The slack keeps rounding from breaking ties.
      const double bound = sorted[sorted.size() * group / groups_] * (1 + 1e-5) + 1e-10;
      for (size_t i = 0; i < samples_.size(); ++i)
        samples_[i].group += contrasts[i] > bound ? 1 : 0;
    }
  }

  // Makes the weights add up to 1 and returns their sum before that. The foreground is judged on
  // corrected values too, so it grows into the dark side of the body as the field is found.
  double weigh(bool isMasked) {
    double total = 0;
    for (BiasSample& sample : samples_) {
      sample.weight = isMasked ? 1
                               : smoothRamp(sample.raw, kBiasLogBackground, -1.4) *
                                     smoothRamp(sample.raw - sample.field, -2, -1.2);
      total += sample.weight;
    }
    for (BiasSample& sample : samples_) sample.weight /= total;
    return total;
  }

  // The energies are means over the body. Their unit of length is its radius of gyration, or a
  // share of the volume's diagonal if that is more, so that a small mask gets a stiff field.
  SplineMatrix penaltyOn(const SplineGrid& grid, double membrane, double thinPlate) const {
    double variance = 0;
    double diagonal = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const double step = static_cast<double>(lattice_[axis].step) * spansPerVoxel_[axis];
      double mean = 0;
      double squares = 0;
      for (const BiasSample& sample : samples_) {
        const double place = static_cast<double>(placeOf(sample, axis)) * step;
        mean += sample.weight * place;
        squares += sample.weight * place * place;
      }
      variance += squares - mean * mean;
      diagonal = std::hypot(diagonal, static_cast<double>(lattice_[axis].count) * step);
    }
    const double radius = std::sqrt(std::max(variance, 0.25));
    const double unit = std::clamp(0.15 * diagonal, radius, 10 * radius);
    const double volume = std::pow(radius, 3 - std::ranges::count(spans_, size_t{0}));
    SplineMatrix penalty(grid);
    penalty.addRoughness(grid, 1, membrane * std::pow(unit, 2) / volume);
    penalty.addRoughness(grid, 2, thinPlate * std::pow(unit, 4) / volume);
    return penalty;
  }

  // Descends with momentum, preconditioned by the first round's Hessian. Each step's length comes
  // from the present curvature along it. The field's mean is kept at 0.
  void sharpen(const SplineGrid& grid, const SplineMatrix& penalty, double bandwidth) {
    std::vector<double> slopes(strides_[3]);
    std::vector<double> curvatures(strides_[3]);
    std::vector<double> velocity(coefficients_.size());
    SplineMatrix hessian = penalty;
    for (int round = 0; round < kBiasRounds; ++round) {
      entropySlopes(samples_, groups_, bandwidth, slopes, curvatures);
      if (round == 0) {
        hessian.addNormal(grid, curvatures);
        hessian.factor();
      }
      std::vector<double> descent = splineMoments(grid, slopes);
      const std::vector<double> restoring = penalty.times(coefficients_);
      for (size_t i = 0; i < descent.size(); ++i) descent[i] -= restoring[i];
      const std::vector<double> step = hessian.solve(descent);
      const double gain = biasDot(descent, step);
      if (!(gain > 1e-14)) return;

      const std::vector<double> change = splineAt(grid, step);
      double curvature = biasDot(step, penalty.times(step));
      for (size_t i = 0; i < change.size(); ++i) curvature += curvatures[i] * change[i] * change[i];
      for (size_t i = 0; i < step.size(); ++i) {
        velocity[i] = kBiasMomentum * velocity[i] + kBiasOverstep * gain / curvature * step[i];
        coefficients_[i] += velocity[i];
      }

      const std::vector<double> field = splineAt(grid, coefficients_);
      double mean = 0;
      for (const BiasSample& sample : samples_) mean += sample.weight * field[sample.index];
      for (BiasSample& sample : samples_) sample.field = field[sample.index] - mean;
      for (double& coefficient : coefficients_) coefficient -= mean;
    }
  }

  // Outside the body, the field levels off soon after it leaves the range that it has inside.
  std::vector<double> fieldAtNodes() const {
    const double most = std::ranges::max(samples_, {}, &BiasSample::weight).weight;
    double low = 0;
    double high = 0;
    for (const BiasSample& sample : samples_) {
      low = std::min(low, sample.field * sample.weight / most);
      high = std::max(high, sample.field * sample.weight / most);
    }
    const auto atNodes = [&](size_t axis) {
      const int64_t count = biasNodeCount(lattice_, axis);
      const auto gaps = static_cast<double>(std::max<int64_t>(count - 1, 1));
      return basisAt(axis, 0, static_cast<double>(lattice_[axis].size - 1) / gaps, count);
    };
    std::vector<double> field = splineAt({atNodes(0), atNodes(1), atNodes(2)}, coefficients_);
    for (double& node : field) node = std::exp(softClamp(node, low, high, 0.25));
    return field;
  }

  std::vector<BiasSample> samples_;
  BiasLattice lattice_;
  std::array<size_t, 4> strides_{1};  // of the lattice; the last is its size
  size_t groups_ = 1;
  std::array<double, 3> centres_{};  // of the knots, in voxels
  std::array<double, 3> spansPerVoxel_{};
  std::array<size_t, 3> spans_{};
  std::vector<double> coefficients_;
};

}  // namespace

BiasLattice biasLatticeFor(const std::array<int64_t, 3>& sizes,
                           const std::array<double, 3>& spacings) {
  bool isKnown = true;
  for (size_t axis = 0; axis < 3; ++axis)
    isKnown &= sizes[axis] == 1 || (spacings[axis] > 0 && std::isfinite(spacings[axis]));
  BiasLattice lattice;
  for (size_t axis = 0; axis < 3; ++axis) {
    lattice[axis].size = lattice[axis].count = sizes[axis];
    if (isKnown && sizes[axis] > 1) lattice[axis].spacing = spacings[axis];
  }
  // The most finely sampled axis is thinned, unless it has few samples left.
  const auto count = [&](size_t axis) { return static_cast<double>(lattice[axis].count); };
  while (count(0) * count(1) * count(2) > kMostBiasSamples) {
    const auto gap = [&](size_t axis) {
      // Ties go to the first axis, whatever the rounding of the spacings.
      const double slack = 1 + 1e-4 * static_cast<double>(axis);
      return std::pair(count(axis) <= 8,
                       static_cast<double>(lattice[axis].step) * lattice[axis].spacing * slack);
    };
    constexpr std::array<size_t, 3> kAxes{0, 1, 2};
    BiasAxis& own = lattice[std::ranges::min(kAxes, {}, gap)];
    ++own.step;
    own.count = (own.size - 1) / own.step + 1;
    own.first = (own.size - 1) % own.step / 2;
  }
  return lattice;
}

int64_t biasNodeCount(const BiasLattice& lattice, size_t axis) {
  return std::min(lattice[axis].size, kMostBiasNodes);
}

std::vector<double> fitBias(std::span<const double> samples, const BiasLattice& lattice,
                            bool isMasked) {
  std::vector<BiasSample> usable = usableBiasSamples(samples, isMasked);
  if (usable.size() < kFewestBiasSamples) return {};
  std::vector<double> field = BiasFitter(std::move(usable), lattice).fit(isMasked);
  if (!std::ranges::all_of(field, [](double node) { return std::isnormal(node); })) return {};
  return field;
}

}  // namespace gput::ops
