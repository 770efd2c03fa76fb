// One pass lists the surface cells of both maps. Each cell then finds the nearest of the other map,
// and a histogram of those distances gives all the measures.

#include "ops/surface/surface_distances.h"

#include <bit>

#include "base/error.h"
#include "base/thread_pool.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/volumes.h"
#include "ops/surface/cube_cases.h"
#include "ops/surface/nearest_cells.h"
#include "ops/surface/outline_sweep.h"
#include "ops/surface/shapes.h"

namespace gput::ops {
namespace {

// A spacing that was stored as a float must not put a whole number of voxels past the tolerance.
constexpr double kToleranceLeeway = 1 + 1e-6;

// Areas are whole numbers, so that their sums do not depend on the chunks.
using CellAreas = std::array<uint64_t, 256>;

CellAreas cellAreasFor(const Vector3& spacings) {
  constexpr double kLargestFace = 0x1p28;
  const double face = spacings[0] * spacings[1] * spacings[2] / std::ranges::min(spacings);
  CellAreas areas{};
  for (size_t code = 0; code < areas.size(); ++code) {
    areas[code] =
        std::llround(surfelArea(static_cast<uint8_t>(code), spacings) / face * kLargestFace);
  }
  return areas;
}

// The distances from one surface to the other.
struct OneWay {
  double most = 0, percentile = 0;
  double area = 0, areaWithin = 0, weightedSum = 0;
};

// The area at each squared distance.
class DistanceHistogram {
 public:
  void add(std::span<const Cell> cells, std::span<const double> squares, const CellAreas& areas) {
    // Few distances differ, so most find their bin through a small hash table.
    constexpr int kHashBits = 12;
    thread_local std::array<uint32_t, 1 << kHashBits> recent{};
    for (size_t i = 0; i < cells.size(); ++i) {
      uint32_t& bin =
          recent[std::bit_cast<uint64_t>(squares[i]) * 0x9e3779b97f4a7c15 >> (64 - kHashBits)];
      if (bin >= bins_.size() || bins_[bin].first != squares[i]) {
        bin = bins_.size();
        bins_.emplace_back(squares[i], 0);
      }
      bins_[bin].second += areas[codeOf(cells[i])];
    }
    std::ranges::sort(bins_);
    size_t last = 0;
    for (size_t i = 1; i < bins_.size(); ++i) {
      if (bins_[i].first == bins_[last].first) {
        bins_[last].second += bins_[i].second;
      } else {
        bins_[++last] = bins_[i];
      }
    }
    bins_.resize(last + 1);
  }

  [[nodiscard]] OneWay summary(double tolerance) const {
    uint64_t total = 0;
    for (const auto& [square, area] : bins_) total += area;
    OneWay found{.area = static_cast<double>(total)};
    for (uint64_t below = 0; const auto& [square, area] : bins_) {
      found.most = std::sqrt(square);
      if (below < total - total / 20) found.percentile = found.most;
      below += area;
      if (found.most <= tolerance * kToleranceLeeway) found.areaWithin = static_cast<double>(below);
      found.weightedSum += found.most * static_cast<double>(area);
    }
    return found;
  }

 private:
  std::vector<std::pair<double, uint64_t>> bins_;
};

std::array<int32_t, 3> marginsOf(const Geometry& grid) {
  const Vector3 sizes = grid.sizes();
  return {sizes[0] > 1 ? 1 : 0, sizes[1] > 1 ? 1 : 0, sizes[2] > 1 ? 1 : 0};
}

// The first map is the inputs' labels, and the second their mask.
class SurfaceComparer : public OutlineSweep {
 public:
  SurfaceComparer(const RegionInputs& inputs, const Geometry& grid,
                  const std::vector<Overlap>& overlaps, double tolerance)
      : OutlineSweep(inputs, marginsOf(grid), true),
        overlaps_(overlaps),
        tolerance_(tolerance),
        spacings_(spacingsOf(grid)),
        areas_(cellAreasFor(spacings_)),
        found_(overlaps.size(), {INFINITY, INFINITY, INFINITY, 0}) {}

  std::vector<SurfaceDistances> value() { return std::move(found_); }

 private:
  [[nodiscard]] CellStore::Sizes sizesFor(int64_t memory) const {
    return {memory / 2, 8 * inputs().grid().sampleCount()};
  }

  [[nodiscard]] std::vector<int64_t> keptBytes(int64_t memory) const override {
    const CellStore::Sizes sizes = sizesFor(memory);
    std::vector<int64_t> buffers = NearestCells::scratch(sizes.chunkCells);
    for (const int64_t bytes : sizes.buffers()) buffers.insert(buffers.end(), 2, bytes);
    return buffers;
  }

  // Labels that only one map has get no number, and so no cells.
  void begin(gpu::Device& device, int64_t group, int64_t memory, const SpillOpener& open) override {
    std::vector<long double> labels;
    rows_.clear();
    const auto first =
        std::ranges::lower_bound(overlaps_, inputs().layerOf(group), {}, &Overlap::layer);
    for (const Overlap& overlap : std::span(first, overlaps_.end())) {
      if (overlap.layer != inputs().layerOf(group)) break;
      if (overlap.counts[0] == 0 || overlap.counts[1] == 0) continue;
      labels.push_back(overlap.label);
      rows_.push_back(&overlap - overlaps_.data());
    }
    numbering_ = numberLabels(device, labels);
    for (size_t side = 0; side < 2; ++side) stores_.emplace_back(sizesFor(memory), open, true);
  }

  void add(const Slab& slab) override {
    std::array<gpu::Buffer, 2> numbers;
    for (size_t side = 0; side < 2; ++side) {
      RegionSlabData one{{nullptr, slab.samples.buffers[1 + side], nullptr}, slab.samples.shape};
      if (side == 1) one.shape.labelType = one.shape.maskType;
      one.shape.maskType = ABSENT;
      one.shape.maskHoldsLabels = 0;
      numbers[side] = slab.number(one, numbering_);
    }
    for (size_t side = 0; side < 2; ++side) {
      slab.list(
          "listCells",
          {gpu::Buffer(), slab.samples.shape, slab.grid, numbers[side], numbers[1 - side], 0.0},
          sizeof(Cell),
          [&](std::span<const std::byte> cells) { stores_[side].add(recordsIn<Cell>(cells)); });
    }
  }

  void end(gpu::Device& device, int64_t) override {
    for (CellStore& store : stores_) store.closeChunk();
    const std::vector<OneWay> forth = measure(device, stores_[0], stores_[1]);
    const std::vector<OneWay> back = measure(device, stores_[1], stores_[0]);
    for (size_t i = 0; i < rows_.size(); ++i) {
      const double area = forth[i].area + back[i].area;
      found_[rows_[i]] = {std::max(forth[i].most, back[i].most),
                          std::max(forth[i].percentile, back[i].percentile),
                          (forth[i].weightedSum + back[i].weightedSum) / area,
                          (forth[i].areaWithin + back[i].areaWithin) / area};
    }
    stores_.clear();
  }

  std::vector<OneWay> measure(gpu::Device& device, const CellStore& from,
                              const CellStore& to) const {
    std::vector<const CellStore::Chunk*> lastChunk(rows_.size());
    for (const CellStore::Chunk& chunk : from.chunks()) {
      for (const CellStore::Segment& segment : chunk.segments)
        lastChunk[segment.number - 1] = &chunk;
    }
    NearestCells search(device, to, rows_.size(), {{spacings_[0], spacings_[1], spacings_[2]}});
    std::vector<DistanceHistogram> histograms(rows_.size());
    std::vector<OneWay> found(rows_.size());
    std::vector<Cell> room;
    for (const CellStore::Chunk& chunk : from.chunks()) {
      const std::span<const Cell> cells = from.read(chunk, {0, chunk.count}, room);
      const std::vector<double> squares = search.squaresOf(chunk, cells);
      threadPool().parallelFor(std::ssize(chunk.segments), false, [&](int64_t begin, int64_t end) {
        for (const auto& [number, first, count] :
             std::span(chunk.segments).subspan(begin, end - begin)) {
          DistanceHistogram& histogram = histograms[number - 1];
          histogram.add(cells.subspan(first, count), std::span(squares).subspan(first, count),
                        areas_);
          if (lastChunk[number - 1] == &chunk)
            found[number - 1] = std::exchange(histogram, {}).summary(tolerance_);
        }
      });
    }
    return found;
  }

  const std::vector<Overlap>& overlaps_;
  double tolerance_;
  Vector3 spacings_;
  CellAreas areas_;
  std::vector<SurfaceDistances> found_;

  // Of the layer in hand. `rows_` has the place in `overlaps_` of each region.
  std::vector<size_t> rows_;
  RegionNumbering numbering_;
  std::vector<CellStore> stores_;
};

}  // namespace

double toleranceFor(const Header& labels, const Length& tolerance) {
  const Geometry grid(labels);
  checkMeasurable(grid);
  const auto [finest, coarsest] = std::ranges::minmax(spacingsOf(grid));
  if (tolerance.unit.empty() && tolerance.amount > 0 && coarsest > finest * (1 + kSpacingLeeway)) {
    throw Error("the voxels are not cubes, so give --surface a unit, as {}{}", tolerance.amount,
                inNanometres(grid.unit) > 0 ? grid.unit : "mm");
  }
  return worldLengthOf(tolerance, grid);
}

std::vector<SurfaceDistances> findSurfaceDistances(Graph& graph, std::span<const Array> pair,
                                                   const std::vector<Overlap>& overlaps,
                                                   double tolerance) {
  const RegionInputs inputs(graph, {.array = pair[1],
                                    .labels = pair[0],
                                    .mask = pair[1],
                                    .maskHoldsLabels = true,
                                    .measuresValues = false});
  const Geometry grid(inputs.grid(), axesInOrder(inputs.grid().axes.size()));
  return graph.evaluate(SurfaceComparer(inputs, grid, overlaps, tolerance), inputs.arrays());
}

}  // namespace gput::ops
