#include "ops/surface/shapes.h"

#include <numbers>

#include "base/error.h"
#include "base/thread_pool.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/volumes.h"
#include "ops/surface/crofton.h"
#include "ops/surface/diameter.h"
#include "ops/surface/outline_sweep.h"

namespace gput::ops {
namespace {

using Symmetric = std::array<Vector3, 3>;

// By Jacobi's rotations, which keep a flat region's 0, where the cubic's formula would not.
Vector3 fallingEigenvalues(Symmetric m) {
  constexpr int kMostRotations = 30;
  for (int turn = 0; turn < kMostRotations; ++turn) {
    const size_t p = turn % 3;
    const size_t q = (p + 1) % 3;
    const size_t r = (p + 2) % 3;
    if (std::abs(m[p][q]) <= 1e-17 * (m[p][p] + m[q][q])) continue;
    const double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
    const double tangent =
        std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1);
    const double withP = m[r][p];
    m[p][p] -= tangent * m[p][q];
    m[q][q] += tangent * m[p][q];
    m[p][q] = m[q][p] = 0;
    m[r][p] = m[p][r] = cosine * (withP - tangent * m[r][q]);
    m[r][q] = m[q][r] = cosine * (m[r][q] + tangent * withP);
  }
  Vector3 values{m[0][0], m[1][1], m[2][2]};
  std::ranges::sort(values, std::greater());
  return values;
}

// What a region's runs add up to. They come in file order, so the sums do not depend on the slabs.
struct RunSums {
  Vector3 centroid;
  Vector3 squares{}, products{};  // about the centroid; product i leaves out axis i
  Crofton::Exits exits{};
  Vector3 peak{kUnset, kUnset, kUnset};
  Diameter diameter;
  std::array<Range, 3> box;
};

class ShapeAdder : public OutlineSweep {
 public:
  ShapeAdder(const Regions& regions, const Geometry& grid, const Crofton& crofton)
      : OutlineSweep(regions.inputs(), crofton.reach(), false),
        regions_(regions),
        sizes_(grid.sizes()),
        spacings_(spacingsOf(grid)),
        crofton_(crofton) {}

  std::vector<Shape> value() { return std::move(shapes_); }

 private:
  void begin(gpu::Device& device, int64_t group, int64_t, const SpillOpener&) override {
    const Range own = regions_.ofGroup(group);
    std::vector<long double> labels;
    std::vector<uint64_t> greatest{0};
    sums_.clear();
    sums_.reserve(own.size());
    for (int64_t i = own.begin; i < own.end; ++i) {
      const Region region = regions_[i];
      labels.push_back(region.label);
      greatest.push_back(region.greatestKey);
      sums_.push_back({.centroid = region.centroid, .box = region.box});
    }
    numbering_ = numberLabels(device, labels);
    greatest_ = device.table(greatest);
  }

  void add(const Slab& slab) override {
    const gpu::Buffer numbers = slab.number(slab.samples, numbering_);
    slab.list(
        "listRuns",
        slab.samples.arguments({slab.grid, numbers, crofton_.directionsIn(slab.grid), greatest_}),
        sizeof(Run), [&](std::span<const std::byte> bytes) {
          for (const Run& run : recordsIn<Run>(bytes)) addRun(run, sums_[run.number - 1]);
        });
  }

  void addRun(const Run& run, RunSums& sums) const {
    const double count = run.length;
    const double x = run.x + 0.5 * (count - 1) - sums.centroid[0];
    const double y = run.y - sums.centroid[1];
    const double z = run.z - sums.centroid[2];
    sums.squares =
        sums.squares + count * Vector3{x * x + (count * count - 1) * (1.0 / 12), y * y, z * z};
    sums.products = sums.products + count * Vector3{y * z, x * z, x * y};
    for (size_t i = 0; i < sums.exits.size(); ++i)
      sums.exits[i] += static_cast<uint8_t>(run.exits >> 8 * i);
    if (run.peak != NO_PEAK && std::isnan(sums.peak[0])) {
      sums.peak = {static_cast<double>(run.x + run.peak), static_cast<double>(run.y),
                   static_cast<double>(run.z)};
    }
    const Diameter::Frame frame{spacings_, sums.box};
    if ((run.corners & STARTS_AT_CORNER) != 0) sums.diameter.add({run.x, run.y, run.z}, frame);
    if ((run.corners & ENDS_AT_CORNER) != 0 && run.length > 1) {
      sums.diameter.add({run.x + run.length - 1, run.y, run.z}, frame);
    }
  }

  void end(gpu::Device&, int64_t group) override {
    const Range own = regions_.ofGroup(group);
    shapes_.resize(own.end);
    threadPool().parallelFor(own.size(), false, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i)
        shapes_[own.begin + i] = shapeOf(regions_[own.begin + i], sums_[i]);
    });
  }

  [[nodiscard]] Shape shapeOf(const Region& region, const RunSums& sums) const {
    const auto count = static_cast<double>(region.count + region.nonFinite);
    Shape shape{.area = crofton_.area(sums.exits),
                .diameter = sums.diameter.length({spacings_, sums.box}),
                .peak = region.count > 0 ? sums.peak : Vector3{kUnset, kUnset, kUnset}};
    double volume = count;
    Symmetric moments{};
    for (size_t i = 0; i < 3; ++i) {
      const size_t j = (i + 1) % 3;
      const size_t k = (i + 2) % 3;
      moments[i][i] = sums.squares[i] * spacings_[i] * spacings_[i] / count;
      moments[j][k] = moments[k][j] = sums.products[i] * spacings_[j] * spacings_[k] / count;
      if (sizes_[i] == 1) continue;
      volume *= spacings_[i];
      shape.touchesEdge |=
          region.box[i].begin == 0 || static_cast<double>(region.box[i].end) == sizes_[i];
    }
    using std::numbers::pi;
    const bool isSolid = std::ranges::min(sizes_) > 1;
    shape.sphericity =
        (isSolid ? std::cbrt(36 * pi * volume * volume) : std::sqrt(4 * pi * volume)) / shape.area;

    // An ellipsoid's variance along an axis of length L is L² / 20, and an ellipse's L² / 16.
    const Vector3 variances = fallingEigenvalues(moments);
    std::ranges::transform(variances, shape.axes.begin(), [&](double variance) {
      return variance > 1e-13 * variances[0] ? std::sqrt((isSolid ? 20 : 16) * variance) : 0;
    });
    if (!isSolid) shape.axes = {shape.axes[0], kUnset, shape.axes[1]};
    return shape;
  }

  const Regions& regions_;
  Vector3 sizes_, spacings_;
  Crofton crofton_;
  gpu::Buffer greatest_;
  RegionNumbering numbering_;
  std::vector<RunSums> sums_;
  std::vector<Shape> shapes_;
};

}  // namespace

void checkMeasurable(const Geometry& grid) {
  if (std::ranges::count(grid.sizes(), 1) > 1) {
    throw Error("an outline needs two or three axes of space, and it has {}",
                grid.header.shapeText());
  }
  checkUnsheared(grid);
  std::ignore = spacingsOf(grid);
}

std::vector<Shape> findShapes(Graph& graph, const Regions& regions) {
  const Header& header = regions.inputs().grid();
  const Geometry grid(header, axesInOrder(header.axes.size()));
  return graph.evaluate(ShapeAdder(regions, grid, Crofton(grid.sizes(), spacingsOf(grid))),
                        regions.inputs().arrays());
}

}  // namespace gput::ops
