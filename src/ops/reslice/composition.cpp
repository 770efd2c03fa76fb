#include "ops/reslice/composition.h"

#include "base/error.h"
#include "ops/convolve/rounding.h"
#include "ops/programs.h"
#include "ops/reduce/extremes.h"
#include "ops/reslice/field_layout.h"
#include "ops/reslice/reslicer.h"

namespace gput::ops {
namespace {

// A field that is computed here has its components first, so that its slabs hold whole vectors.
ReslicedAxes computedFieldAxes() { return {{1, 2, 3}, {0}}; }

Header computedFieldHeader(int64_t components, const Vector3& sizes) {
  std::vector<int64_t> shape{components};
  for (const double size : sizes) shape.push_back(static_cast<int64_t>(size));
  return makeHeader(SampleType::Float, shape);
}

class FieldAdder : public Node {
 public:
  FieldAdder(Displacements first, Displacements second, const Vector3& sizes)
      : terms_{std::move(first), std::move(second)} {
    output = computedFieldHeader(3, sizes);
    tilePreferences.wholeAxes = {0};
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize /*size*/) const override {
    Part part;
    for (size_t i = 0; i < 2; ++i)
      terms_[i].addNeeds(i, computedFieldAxes().rangesIn(outputBox), part);
    return {1, [part](int64_t) { return part; }};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Ranges3 voxels = computedFieldAxes().rangesIn(work.output.box);
    std::vector<gpu::Argument> arguments;
    for (size_t i = 0; i < 2; ++i)
      terms_[i].addArguments(work.inputs.subspan(3 * i, 3), voxels, arguments);
    for (const Range& range : voxels) arguments.emplace_back(static_cast<int32_t>(range.size()));
    arguments.emplace_back(work.output.buffer);
    device.launch(fieldsProgram(), "addFields",
                  gpu::Samples{voxels[0].size(), voxels[1].size(), voxels[2].size()}, arguments);
  }

 private:
  std::array<Displacements, 2> terms_;
};

// Adds the field of `next` to that of `map`.
void addField(Graph& graph, const PointMap& next, const Vector3& sizes, PointMap& map) {
  if (!map.field) {
    map = {map.linear, next.field, next.displacements};
    return;
  }
  const auto [ownLow, ownHigh] = map.displacements.bounds();
  const auto [low, high] = next.displacements.bounds();
  map.field = graph.add(std::make_shared<FieldAdder>(map.displacements, next.displacements, sizes),
                        std::array{map.field, next.field});
  map.displacements = {computedFieldAxes(), 3, {}, ownLow + low, ownHigh + high};
}

// Moves a map's field to a grid of these sizes, whose voxels lie at `toField` in it. As in ITK, it
// is interpolated linearly, and is zero outside. Returns false if the grid misses it.
bool resampleField(Graph& graph, const PointMap& toField, const Vector3& sizes, PointMap& map) {
  Displacements& vectors = map.displacements;
  const auto node = std::make_shared<Reslicer>(
      map.field->header(), vectors.axes, computedFieldHeader(vectors.components, sizes),
      computedFieldAxes(), toField, Reslicer::Sampling{Sampler::Tent});
  map.field = addReslicer(graph, node, map.field, toField);
  vectors.axes = computedFieldAxes();
  for (size_t i = 0; i < 3; ++i) {
    vectors.least[i] = std::min(vectors.least[i], 0.0);
    vectors.greatest[i] = std::max(vectors.greatest[i], 0.0);
  }
  return !node->missesInput();
}

// True if a grid's voxels are the field's, but for the rounding of a header to floats.
bool isOnField(const PointMap& toField, const Vector3& sizes, const Ranges3& field) {
  constexpr double kNegligibleVoxels = 0.01;
  double shift = length(toField.linear.shift);
  for (size_t i = 0; i < 3; ++i) {
    if (static_cast<double>(field[i].size()) != sizes[i]) return false;
    shift += length(toField.linear.columns[i] - AffineMap{}.columns[i]) * (sizes[i] - 1);
  }
  return !toField.field && shift < kNegligibleVoxels;
}

void measureBounds(Graph& graph, const Array& field, Displacements& vectors) {
  graph.retain(field);
  const Extremes found = findExtremes(graph, field);
  const auto bounded = [&](long double value) {
    constexpr long double kMost = Displacements::kAnyLength;
    return found.foundFinite() ? static_cast<double>(std::clamp(value, -kMost, kMost)) : 0;
  };
  vectors.least.fill(bounded(found.least));
  vectors.greatest.fill(bounded(found.greatest));
}

}  // namespace

PointMap compose(Graph& graph, const Transform& transform, const Geometry& grid, double millimetres,
                 bool findsBounds) {
  // Every field is checked before any is read.
  std::vector<FieldLayout> layouts;
  for (const Transform::Step& step : transform.steps) {
    const auto* const field = std::get_if<Array>(&step);
    if (field == nullptr) continue;
    // A later field is read where the earlier ones point, as the input is.
    findsBounds |= !layouts.empty() && (*field)->header().byteCount() > kNegligibleTable;
    layouts.emplace_back(graph, *field);
  }
  const AffineMap toMillimetres = AffineMap::scaling({millimetres, millimetres, millimetres});
  PointMap map;
  auto layout = layouts.begin();
  for (const Transform::Step& step : transform.steps) {
    if (const auto* const linear = std::get_if<AffineMap>(&step)) {
      map = map.then(*linear);
      continue;
    }
    const auto& field = std::get<Array>(step);
    const auto& [axes, toIndex, toLps] = *layout++;
    const Box whole = Box::whole(field->header());
    PointMap next{
        .field = roundedTo(graph, field, SampleType::Float),
        .displacements = {axes, whole[axes.layers[0]].size(), toMillimetres.inverse() * toLps}};
    if (findsBounds) measureBounds(graph, field, next.displacements);
    PointMap toField = map.then(toIndex * toMillimetres);
    toField.linear = toField.linear * grid.toLps;
    if (!isOnField(toField, grid.sizes(), axes.rangesIn(whole)) &&
        !resampleField(graph, toField, grid.sizes(), next)) {
      graph.note(fmt::format("the grid misses the field {}, so that moves nothing", field->name));
    }
    addField(graph, next, grid.sizes(), map);
  }
  return map;
}

std::vector<std::pair<Vector3, Vector3>> sampleDisplacements(Graph& graph, const PointMap& map,
                                                             int64_t most) {
  const Ranges3 voxels = map.displacements.axes.rangesIn(Box::whole(map.field->header()));
  AffineMap toVoxel;
  Vector3 sizes;
  for (size_t i = 0; i < 3; ++i) {
    const int64_t step = ceilDiv(voxels[i].size(), most);
    const int64_t first = (voxels[i].size() - 1) % step / 2;
    toVoxel.columns[i][i] = static_cast<double>(step);
    toVoxel.shift[i] = static_cast<double>(first);
    sizes[i] = static_cast<double>(ceilDiv(voxels[i].size(), step));
  }
  PointMap sparse = map;
  resampleField(graph, {toVoxel}, sizes, sparse);
  std::vector<float> numbers;
  graph.drain(sparse.field, [&](const gpu::Download& slab) {
    std::ranges::copy(gpu::receive<float>(slab), std::back_inserter(numbers));
  });
  std::vector<std::pair<Vector3, Vector3>> samples;
  const int64_t count = map.displacements.components;
  const Box box = Box::whole(sparse.field->header());
  for (int64_t at = 0; at < std::ssize(numbers); at += count) {
    Vector3 index;
    for (size_t i = 0; i < 3; ++i) {
      const int64_t position = at / box.stride(i + 1) % box[i + 1].size();
      index[i] = static_cast<double>(position);
    }
    Vector3 stored{};
    std::copy_n(&numbers[at], count, stored.begin());
    samples.emplace_back(toVoxel.ofPoint(index), map.displacements.matrix.ofVector(stored));
  }
  return samples;
}

}  // namespace gput::ops
