#include "ops/register/registration.h"

#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/project.h"
#include "ops/register/linear_stage.h"
#include "ops/register/pair.h"

namespace gput::ops {
namespace {

// Rough nanoseconds of one CPU core for a linear fit.
constexpr double kLinearEffort = 0.2e9;

// A pass with no work. It has the memory and the time of those that follow, so that the planner
// refuses them, or a GPU is chosen, before they start.
class Reservation : public Node {
 public:
  Reservation(std::vector<int64_t> buffers, double nanoseconds)
      : buffers_(std::move(buffers)), nanoseconds_(nanoseconds) {
    output = makeHeader(SampleType::UChar, {1});
  }

  [[nodiscard]] std::vector<Box> needs(const Box&) const override { return {}; }
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    return buffers_;
  }
  [[nodiscard]] double effort(const Box&) const override { return nanoseconds_; }
  void run(gpu::Device&, const Work&) override {}
  void value() {}

 private:
  std::vector<int64_t> buffers_;
  double nanoseconds_;
};

// Returns the grid without its axes of one voxel, so that any slice is a 2-D image.
PlacedGrid withoutThinAxes(const Geometry& geometry, std::string_view role) {
  PlacedGrid grid{{1, 1, 1}, geometry.toLps};
  size_t count = 0;
  for (size_t i = 0; i < geometry.header.axes.size(); ++i) {
    if (geometry.header.axes[i].size == 1) continue;
    grid.sizes[count] = geometry.header.axes[i].size;
    grid.toWorld.columns[count++] = geometry.toLps.columns[i];
  }
  if (count < 2) {
    throw Error("{} is {}, and must be a 2-D image or a volume", role, geometry.header.shapeText());
  }
  auto& [x, y, z] = grid.toWorld.columns;
  if (count == 2) z = unit(cross(x, y));
  return grid;
}

// Returns the least rigid motion that takes the plane z = 0 to the plane of a 2-D grid.
AffineMap ontoPlaneOf(const AffineMap& toWorld) {
  Vector3 normal = unit(cross(toWorld.columns[0], toWorld.columns[1]));
  if (normal[2] < 0) normal = -1 * normal;
  AffineMap motion = cayleyRotation(1 / (1 + normal[2]) * cross({0, 0, 1}, normal));
  motion.shift = dot(toWorld.shift, normal) * normal;
  return motion;
}

// Moves a grid from LPS to the world of the alignment. `toLps` is the map back, which for a 2-D
// grid is first tilted so that the grid lies at z = 0.
void enterWorld(PlacedGrid& grid, AffineMap& toLps) {
  if (grid.isFlat()) toLps = toLps * ontoPlaneOf(toLps.inverse() * grid.toWorld);
  grid.toWorld = toLps.inverse() * grid.toWorld;
  if (!grid.isFlat()) return;
  auto& [x, y, z] = grid.toWorld.columns;
  x[2] = y[2] = grid.toWorld.shift[2] = 0;
  z = {0, 0, 1};
}

// Returns the mean over all axes but `space`, with the sizes of `grid` and no other field.
Array intensitiesOf(Graph& graph, Array array, const std::vector<size_t>& space,
                    const PlacedGrid& grid) {
  std::vector<int64_t> sizes;
  for (const Axis& axis : array->header().axes) sizes.push_back(axis.size);
  array = withHeader(graph, array, makeHeader(array->header().type, sizes));
  for (size_t axis = sizes.size(); axis-- > 0;) {
    if (sizes[axis] == 1 || std::ranges::count(space, axis) > 0) continue;
    array = project(graph, array, axis, {Measure::Mean}, std::nullopt);
  }
  return withHeader(graph, array,
                    makeHeader(array->header().type, {grid.sizes.begin(), grid.sizes.end()}));
}

Array maskedIntensitiesOf(Graph& graph, const Scan& scan, Array mask, const PlacedGrid& grid) {
  const Array intensities = intensitiesOf(graph, scan.frame(graph, 0), scan.axes.space, grid);
  if (!mask) return intensities;
  const Aligned aligned = onGridOf(graph, mask, scan.array, {scan.axes.space.size()});
  const Expression inside(intensitiesOf(graph, aligned.array, aligned.space, grid));
  const Expression kept = withNanAsFalse(OP_CHOOSE, {inside, Expression(intensities), kUnset});
  return addPointwise(graph, {intensities, kept, {floatingTypeFor(Expression(intensities))}});
}

}  // namespace

int64_t Scan::frameCount() const {
  return axes.series.empty() ? 1 : array->header().axes[axes.series[0]].size;
}

Array Scan::frame(Graph& graph, int64_t number) const {
  if (frameCount() == 1) return array;
  Box box = Box::whole(array->header());
  box[axes.series[0]] = {number, number + 1};
  return crop(graph, array, box);
}

std::vector<Alignment> alignScans(Graph& graph, const Scan& fixed, const Scan& moving,
                                  const RegisterParams& params) {
  PlacedGrid fixedGrid = withoutThinAxes(fixed.grid, "the fixed image");
  PlacedGrid movingGrid = withoutThinAxes(moving.grid, "the input");
  if (fixedGrid.isFlat() != movingGrid.isFlat()) {
    throw Error(
        "one image is a slice and the other a volume; `slice` takes a plane out of a volume");
  }
  AffineMap fixedToLps;
  enterWorld(fixedGrid, fixedToLps);
  AffineMap initial = params.initial.value_or(AffineMap{});
  if (params.model == Model::Rigid) {
    const Vector3 centre = fixed.grid.toLps.ofPoint(0.5 * fixed.grid.sizes());
    const AffineMap turn = initial.withoutStretch();
    initial = {turn.columns, initial.ofPoint(centre) - turn.ofVector(centre)};
  }
  AffineMap movingToLps = initial * fixedToLps;
  enterWorld(movingGrid, movingToLps);
  const Array fixedSamples = maskedIntensitiesOf(graph, fixed, params.mask, fixedGrid);

  // The time until each stage of one frame ends: the linear fit, and then each level.
  std::vector<double> efforts{kLinearEffort};
  std::vector<int64_t> buffers{kLinearScratchBytes};
  PlacedGrid largest = fixedGrid.limitedTo(kMostWorkingVoxels);
  const PlacedGrid movingWork = movingGrid.limitedTo(kMostWorkingVoxels);
  if (params.model == Model::Deformable) {
    const std::vector<PlacedGrid> levels = deformationLevels(largest, movingWork);
    for (const PlacedGrid& level : levels) {
      efforts.push_back(efforts.back() + deformationEffort(level, levels.size() - efforts.size()));
    }
    std::ranges::copy(deformationBuffers(levels.back()), std::back_inserter(buffers));
    if (levels.back().count() > largest.count()) largest = levels.back();
  }
  for (const int64_t voxels : {largest.count(), movingWork.count()}) {
    buffers.push_back(voxels * int64_t{sizeof(float)});
  }
  const double total = static_cast<double>(moving.frameCount()) * efforts.back();
  graph.evaluate(Reservation(buffers, total), {&fixed.array, 1});

  graph.setProgress(Range{0, 0});
  FixedScan reference{{graph,
                       {fixedSamples, fixedGrid},
                       params.mask ? "the masked part of the fixed image" : "the fixed image"}};
  // With fewer voxels, many poses fit by chance.
  constexpr double kFewestInMask = 500;
  if (params.mask &&
      reference.compared.foreground.body.volume < kFewestInMask * fixedGrid.voxelVolume()) {
    throw Error("the mask is too small: it must hold about {} voxels of the body", kFewestInMask);
  }
  if (params.mask && !params.initial) {
    reference.unmasked.emplace(
        graph, PlacedVolume{maskedIntensitiesOf(graph, fixed, nullptr, fixedGrid), fixedGrid},
        "the fixed image");
  }
  const Start usual = moving.frameCount() > 1 ? Start::LikelyNear : Start::Anywhere;
  std::vector<Alignment> alignments;
  for (int64_t frame = 0; frame < moving.frameCount(); ++frame) {
    const auto progressAt = [&](size_t stage) {
      const double done = static_cast<double>(frame) * efforts.back() + efforts[stage];
      return static_cast<int64_t>(0.95 * kWholeProgress * done / total);
    };
    const auto align = [&] {
      // A field must be computed even if it is 0.
      const bool isItself = frame == 0 && moving.array == fixed.array && !params.initial;
      if (isItself && params.model != Model::Deformable) return Alignment{};
      const Array samples =
          intensitiesOf(graph, moving.frame(graph, frame), moving.axes.space, movingGrid);
      PreparedScan scan(graph, {samples, movingGrid}, "the input");
      const Start given = frame == 0 ? Start::NearButChecked : Start::Near;
      const Start start = params.initial ? given : usual;
      Alignment found = alignPair(graph, reference, scan, params.model, start, progressAt);
      found.linear = movingToLps * found.linear * fixedToLps.inverse();
      found.fieldToLps = fixedToLps;
      return found;
    };
    alignments.push_back(
        moving.frameCount() == 1 ? align() : inContext(fmt::format("frame {}", frame), align));
  }
  graph.setProgress(std::nullopt);
  return alignments;
}

}  // namespace gput::ops
