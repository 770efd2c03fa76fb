#include "ops/register/mutual_information.h"

#include <bit>
#include <numbers>

#include "base/thread_pool.h"
#include "ops/programs.h"
#include "ops/register/whole_node.h"

namespace gput::ops {
namespace {

// In points. It is added to every cell of a histogram, so that no logarithm is infinite.
constexpr double kPseudoCount = 0.05;

constexpr int kMostBins = 32;

// Sums over the regions of one pose. Each is multiplied by its region's number of points.
struct RegionSums {
  double points = 0, mutual = 0, chance = 0, entropy = 0;
};

// Adds one region's histogram. Fills in `rises`, as informationGradients takes them.
void addHistogram(const int32_t* cells, int bins, float* rises, RegionSums& sums) {
  const auto at = [&](int row, int column) {
    return static_cast<double>(cells[row * bins + column]) / double{HISTOGRAM_UNIT} + kPseudoCount;
  };
  std::array<double, kMostBins> rows{}, columns{}, logOfColumn{};
  int64_t weight = 0;
  for (int row = 0; row < bins; ++row) {
    for (int column = 0; column < bins; ++column) {
      rows[row] += at(row, column);
      columns[column] += at(row, column);
      weight += cells[row * bins + column];
    }
  }
  const double points = static_cast<double>(weight) / double{HISTOGRAM_UNIT};
  const double logOfAll = portableLog(points + kPseudoCount * bins * bins);
  const double logOfEmpty = portableLog(kPseudoCount);
  for (int column = 0; column < bins; ++column) logOfColumn[column] = portableLog(columns[column]);
  for (int row = 0; row < bins; ++row) {
    const double surprise = logOfAll - portableLog(rows[row]);
    sums.entropy += rows[row] * surprise;
    double before = 0;
    for (int column = 0; column < bins; ++column) {
      const int cell = row * bins + column;
      const double likelihood =
          (cells[cell] == 0 ? logOfEmpty : portableLog(at(row, column))) - logOfColumn[column];
      sums.mutual += at(row, column) * (likelihood + surprise);
      // Miller and Madow's bias, halved since a point is spread over about two cells.
      sums.chance += 0.25 * std::min(1.0, at(row, column) - kPseudoCount);
      if (column > 0) rises[cell - 1] = static_cast<float>(likelihood - before);
      before = likelihood;
    }
  }
  sums.points += points;
}

}  // namespace

double portableLog(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto fraction = std::bit_cast<double>(bits - exponent * (int64_t{1} << 52));
  const double t = (fraction - 1) / (fraction + 1);
  const double s = t * t;
  return static_cast<double>(exponent) * std::numbers::ln2 +
         t * (2 + s * (2.0 / 3 + s * (2.0 / 5 + s * (2.0 / 7 + s * (2.0 / 9 + s * (2.0 / 11))))));
}

MutualInformation::MutualInformation(gpu::Device& device, const Tile& probe,
                                     const PlacedGrid& probeGrid, Tile target,
                                     const PlacedGrid& targetGrid, std::span<const Vector3> points,
                                     bool isRegional, int bins)
    : device_(device),
      target_(std::move(target)),
      toTarget_(targetGrid.toWorld.inverse()),
      pointCount_(std::ssize(points)),
      isRegional_(isRegional) {
  // Enough to fill a joint histogram.
  constexpr int64_t kPointsInRegion = 4096;
  constexpr int64_t kRegionGrain = 256;
  const int64_t regions =
      std::max<int64_t>(1, (pointCount_ + kPointsInRegion / 2) / kPointsInRegion);
  const int64_t perRegion =
      std::max(kRegionGrain, pointCount_ / regions / kRegionGrain * kRegionGrain);
  regions_ = {static_cast<int32_t>(regions), static_cast<int32_t>(perRegion), bins};
  const int64_t count = regions * perRegion;

  for (const Vector3& point : points) fromPoints_.shift = fromPoints_.shift + point;
  fromPoints_.shift = 1 / static_cast<double>(pointCount_) * fromPoints_.shift;
  double reach = probeGrid.finestSpacing();
  for (const Vector3& point : points) reach = std::max(reach, length(point - fromPoints_.shift));
  fromPoints_.columns = AffineMap::scaling({reach, reach, reach}).columns;
  std::vector<float> planes(3 * count);
  for (int64_t i = 0; i < count; ++i) {
    const Vector3 point = 1 / reach * (points[i * pointCount_ / count] - fromPoints_.shift);
    for (size_t axis = 0; axis < 3; ++axis)
      planes[axis * count + i] = static_cast<float>(point[axis]);
  }
  points_ = device.table(planes);
  rows_ = device.allocate(count * int64_t{sizeof(int32_t)});
  device.launch(registerProgram(), "probeRows", launchFor(1, 1),
                {probe.buffer, denseVolume(probe.box),
                 inFloats(probeGrid.toWorld.inverse() * fromPoints_), points_, regions_, rows_});
  pointCount_ = std::ranges::count_if(
      gpu::receive<int32_t>(device.download(rows_, count * int64_t{sizeof(int32_t)})),
      [](int32_t row) { return row >= 0; });
}

gpu::LaunchGrid MutualInformation::launchFor(int64_t poses, int64_t pointsForItem) const {
  if (device_.traits().cpuTraversal) return {{1, regions_.regions, poses}};
  return {{regions_.perRegion / pointsForItem, regions_.regions, poses}, {32, 1, 1}};
}

std::vector<Information> MutualInformation::measure(std::span<const WorldPose> poses,
                                                    bool withGradients) {
  std::vector<Pose> inVoxels;
  for (const auto& [now, start] : poses) {
    inVoxels.push_back(
        {inFloats(toTarget_ * now * fromPoints_), inFloats(toTarget_ * start * fromPoints_)});
  }
  const int64_t count = std::ssize(poses);
  const int64_t histograms = count * regions_.regions;
  const int64_t cells = regions_.bins * regions_.bins;
  const gpu::Buffer table = device_.table(inVoxels);
  const auto sum = [&](const char* kernel, int64_t pointsForItem, int64_t integers,
                       const gpu::Buffer& rises) {
    const int64_t bytes = integers * int64_t{sizeof(int32_t)};
    const gpu::Buffer sums = device_.filled(bytes, 0);
    std::vector<gpu::Argument> arguments{
        target_.buffer, denseVolume(target_.box), table, points_, rows_, regions_, sums};
    if (rises) arguments.emplace_back(rises);
    device_.launch(registerProgram(), kernel, launchFor(count, pointsForItem), arguments);
    return gpu::receive<int32_t>(device_.download(sums, bytes));
  };

  std::vector<int32_t> counts = sum("jointHistograms", 1, histograms * cells, nullptr);
  std::vector<float> rises(counts.size());
  std::vector<RegionSums> sums(histograms);
  // The kernels always work by regions. For one histogram, the first takes all and lends its rises.
  const int64_t pooled = isRegional_ ? 1 : regions_.regions;
  threadPool().parallelFor(histograms / pooled, false, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin * pooled; i < end * pooled; i += pooled) {
      int32_t* const first = &counts[i * cells];
      for (int64_t k = 1; k < pooled; ++k)
        std::transform(first, first + cells, first + k * cells, first, std::plus());
      addHistogram(first, regions_.bins, &rises[i * cells], sums[i]);
      for (int64_t k = 1; k < pooled; ++k)
        std::copy_n(&rises[i * cells], cells, &rises[(i + k) * cells]);
    }
  });
  const std::vector<int32_t> pulls =
      withGradients ? sum("informationGradients", 8, histograms * 12, device_.table(rises))
                    : std::vector<int32_t>(histograms * 12);

  std::vector<Information> results(count);
  for (int64_t pose = 0; pose < count; ++pose) {
    RegionSums all;
    AffineMap byEntry{{}, {}};
    for (int64_t i = pose * regions_.regions; i < (pose + 1) * regions_.regions; ++i) {
      all = {all.points + sums[i].points, all.mutual + sums[i].mutual, all.chance + sums[i].chance,
             all.entropy + sums[i].entropy};
      for (size_t k = 0; k < 12; ++k) {
        (k % 4 < 3 ? byEntry.columns[k % 4] : byEntry.shift)[k / 4] += pulls[12 * i + k];
      }
    }
    if (all.points == 0) continue;
    Information& result =
        results[pose] = {all.points / static_cast<double>(pointCount_), all.mutual / all.points,
                         all.chance / all.points, all.entropy / all.points};
    // The chain rule, through toTarget_ * pose * fromPoints_.
    const double scale = (regions_.bins - 3) / (all.points * double{GRADIENT_UNIT});
    const AffineMap back = toTarget_.transposed();
    result.gradient.shift = scale * back.ofVector(byEntry.shift);
    for (size_t i = 0; i < 3; ++i) {
      result.gradient.columns[i] =
          scale * fromPoints_.columns[i][i] * back.ofVector(byEntry.columns[i]) +
          fromPoints_.shift[i] * result.gradient.shift;
    }
  }
  return results;
}

}  // namespace gput::ops
