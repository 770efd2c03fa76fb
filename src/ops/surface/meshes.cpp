#include "ops/surface/meshes.h"

#include <cfloat>

#include "base/error.h"
#include "ops/reduce/regions.h"
#include "ops/segment/volumes.h"
#include "ops/surface/cube_cases.h"
#include "ops/surface/outline_sweep.h"
#include "ops/surface/smoothing.h"

namespace gput::ops {
namespace {

// Mesh files count in 32 bits, some of them signed.
constexpr int64_t kMostTriangles = INT32_MAX;

// A region's number is its surface's index plus 1.
class CellLister : public OutlineSweep {
 public:
  // With `regions` the inputs are labels; without, values.
  CellLister(const RegionInputs& inputs, const Regions* regions, const MeshParams& params,
             std::vector<Meshes::Surface>& surfaces)
      : OutlineSweep(inputs, {1, 1, 1}, true),
        regions_(regions),
        params_(params),
        surfaces_(surfaces) {
    for (size_t code = 0; code < counts_.size(); ++code) {
      counts_[code] = {verticesOf(static_cast<uint8_t>(code)),
                       static_cast<int>(cubeCases()[code].triangles.size())};
    }
  }

  std::shared_ptr<const CellStore> value() {
    cells_->closeChunk();
    return cells_;
  }

 private:
  [[nodiscard]] CellStore::Sizes sizesFor(int64_t memory) const {
    return {memory, 8 * inputs().grid().sampleCount() * inputs().groupCount()};
  }

  [[nodiscard]] std::vector<int64_t> keptBytes(int64_t memory) const override {
    return sizesFor(memory).buffers();
  }

  void begin(gpu::Device& device, int64_t group, int64_t memory, const SpillOpener& open) override {
    if (group == 0) cells_ = std::make_shared<CellStore>(sizesFor(memory), open, false);
    const bool isOne = regions_ == nullptr || params_.joinsLabels;
    if (isOne) surfaces_.push_back({group, 1});
    numbering_ = {.above = params_.iso.value_or(0),
                  .slots = static_cast<uint32_t>(surfaces_.size())};
    if (regions_ == nullptr) return;
    const Range own = regions_->ofGroup(group);
    std::vector<long double> labels;
    for (int64_t i = own.begin; i < own.end; ++i) labels.push_back((*regions_)[i].label);
    numbering_ = numberLabels(
        device, labels, static_cast<int32_t>(surfaces_.size()) + (isOne ? 0 : 1), isOne ? 0 : 1);
    for (size_t i = 0; i < labels.size() && !isOne; ++i) surfaces_.push_back({group, labels[i]});
  }

  void add(const Slab& slab) override {
    const gpu::Buffer numbers = slab.number(slab.samples, numbering_);
    slab.list("listCells",
              {slab.samples.buffers[0], slab.samples.shape, slab.grid, numbers, gpu::Buffer(),
               numbering_.above},
              sizeof(Cell), [&](std::span<const std::byte> bytes) {
                const std::span cells = recordsIn<Cell>(bytes);
                for (const Cell& cell : cells) {
                  Meshes::Surface& surface = surfaces_[numberOf(cell) - 1];
                  surface.vertices += counts_[codeOf(cell)].first;
                  surface.triangles += counts_[codeOf(cell)].second;
                }
                cells_->add(cells);
              });
  }

  void end(gpu::Device&, int64_t) override {}

  const Regions* regions_;
  const MeshParams& params_;
  std::vector<Meshes::Surface>& surfaces_;
  std::array<std::pair<int, int>, 256> counts_;  // a cell's vertices and triangles
  RegionNumbering numbering_;
  std::shared_ptr<CellStore> cells_;
};

// Files hold floats, and two vertices that met in them would spoil the surface.
float leastCrossingOn(const Geometry& grid) {
  constexpr double kCoarsest = 0.25;
  double farthest = 0;
  double finest = INFINITY;
  for (size_t i = 0; i < 3; ++i) {
    double reach = std::abs(grid.toLps.shift[i]);
    for (size_t axis = 0; axis < 3; ++axis)
      reach += std::abs(grid.toLps.columns[axis][i]) * grid.sizes()[axis];
    farthest = std::max(farthest, reach);
    finest = std::min(finest, length(grid.toLps.columns[i]));
  }
  const double least =
      2 * FLT_EPSILON * std::max(farthest / finest, std::ranges::max(grid.sizes()));
  if (!(least <= kCoarsest) || farthest > FLT_MAX || finest < FLT_MIN / FLT_EPSILON) {
    throw Error(
        "the floats of a mesh file cannot tell voxels apart so far from the origin; move it with "
        "`geometry --origin`, or `crop` first");
  }
  return static_cast<float>(least);
}

}  // namespace

Meshes::Meshes(Graph& graph, Array input, const MeshParams& params) : smoothing_(params.smoothing) {
  const Geometry grid(input->header(), spatialAxesOf(graph, input->header(), params.hints));
  grid.checkInvertible();
  std::ignore = spacingsOf(grid);
  toWorld_ = grid.toLps;
  leastCrossing_ = leastCrossingOn(grid);
  if (params.iso) {
    const RegionInputs inputs(graph, {input, params.hints});
    // The planner then expects more passes, and its advice on --memory covers them.
    if (smoothing_ > 0) inputs.retainIn(graph);
    cells_ = graph.evaluate(CellLister(inputs, nullptr, params, surfaces_), inputs.arrays());
  } else {
    const Regions regions(graph, {.array = input,
                                  .hints = params.hints,
                                  .labels = input,
                                  .measuresValues = false,
                                  .isReadAgain = true});
    cells_ = graph.evaluate(CellLister(regions.inputs(), &regions, params, surfaces_),
                            regions.inputs().arrays());
  }
  for (const Surface& surface : surfaces_) {
    if (surface.triangles > kMostTriangles) {
      throw Error("a mesh of {} triangles is over the limit of {}; `resample` first",
                  surface.triangles, kMostTriangles);
    }
  }
}

MeshSource Meshes::open(Graph& graph, size_t surface) const {
  const MeshSource joined = joinCells(*cells_, surface + 1, leastCrossing_);
  const Surface& own = surfaces_[surface];
  if (smoothing_ == 0 || own.triangles == 0) return inWorld(joined);
  return inWorld(smoothMesh(graph, joined, own.vertices, own.triangles, smoothing_));
}

// A mirrored grid turns the triangles inside out, so they are turned back.
MeshSource Meshes::inWorld(MeshSource inVoxels) const {
  return [inVoxels = std::move(inVoxels), map = toWorld_, isMirrored = determinantOf(toWorld_) < 0](
             bool withTriangles, const auto& take) {
    std::vector<MeshVertex> vertices;
    std::vector<MeshTriangle> triangles;
    inVoxels(withTriangles, [&](MeshPiece piece) {
      vertices.resize(piece.vertices.size());
      std::ranges::transform(piece.vertices, vertices.begin(), [&](const MeshVertex& index) {
        const Vector3 point = map.shift + index[0] * map.columns[0] + index[1] * map.columns[1] +
                              index[2] * map.columns[2];
        return MeshVertex{static_cast<float>(point[0]), static_cast<float>(point[1]),
                          static_cast<float>(point[2])};
      });
      piece.vertices = vertices;
      if (isMirrored) {
        triangles.assign(piece.triangles.begin(), piece.triangles.end());
        for (MeshTriangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
        piece.triangles = triangles;
      }
      take(piece);
    });
  };
}

}  // namespace gput::ops
