#include "ops/register/fill.h"

#include <random>

#include "ops/pointwise/pointwise.h"
#include "ops/reduce/collect.h"

namespace gput::ops {
namespace {

// Faces are sought in a sample of this many voxels. All lengths below are in those voxels.
constexpr int64_t kSampledVoxels = 1 << 18;

// Of the layer in which the outermost voxels of a flat face lie, although the sampling is uneven.
constexpr double kThickness = 2;

// Returns the most common value on the faces of the grid, or NaN if they have none.
double commonestAtBorder(const std::vector<double>& samples, const PlacedGrid& grid) {
  std::map<double, int> counts;
  forEachVoxel(grid.sizes, [&](size_t number, const Sizes3& at) {
    if (grid.facesAt(at) > 0 && !std::isnan(samples[number])) ++counts[samples[number]];
  });
  if (counts.empty()) return NAN;
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

// The first and last voxels that are not fill, on each line of the grid.
struct Outline {
  Outline(const std::vector<double>& samples, const PlacedGrid& grid, double fill) {
    int64_t stride = 1;
    for (size_t axis = 0; axis < grid.dimensions(); stride *= grid.sizes[axis++]) {
      forEachVoxel(grid.sizes, [&](size_t number, Sizes3 at) {
        const int64_t last = grid.sizes[axis] - 1;
        if (at[axis] != 0 && at[axis] != last) return;
        const int64_t way = at[axis] == 0 ? 1 : -1;
        int64_t depth = 0;
        while (depth <= last && samples[number + depth * way * stride] == fill) ++depth;
        if (depth > last) return;
        at[axis] += depth * way;
        if (axis == 0) all.push_back(inDoubles(at));
        if (depth > 0) besideFill.push_back({inDoubles(at), axis});
      });
    }
  }

  struct End {
    Vector3 at;
    size_t axis;  // of its line
  };

  std::vector<Vector3> all;
  std::vector<End> besideFill;
};

// A plane with nothing but fill beyond it, and the voxels of the outline that lie in it.
struct Face {
  Vector3 normal;
  double offset;
  std::vector<Vector3> voxels;

  [[nodiscard]] double depthOf(const Vector3& at) const { return offset - dot(normal, at); }
};

// Returns the face through `point` with about this outward normal, if the outline is flat there.
std::optional<Face> faceThrough(const Outline& outline, const Vector3& point, const Vector3& normal,
                                size_t fewestVoxels) {
  Face face{normal, dot(normal, point)};
  for (const Vector3& at : outline.all) {
    if (dot(normal, at - point) > kThickness) return std::nullopt;
    face.offset = std::max(face.offset, dot(normal, at));
  }
  // Seen from outside, a curved outline has about as many voxels in the second layer as in the
  // first.
  const size_t facing =
      std::ranges::max_element(normal, {}, [](double part) { return std::abs(part); }) -
      normal.begin();
  size_t below = 0;
  for (const auto& [at, axis] : outline.besideFill) {
    if (axis != facing) continue;
    if (face.depthOf(at) < kThickness) {
      face.voxels.push_back(at);
    } else if (face.depthOf(at) < 2 * kThickness) {
      ++below;
    }
  }
  if (face.voxels.size() < fewestVoxels + 4 * below) return std::nullopt;
  return face;
}

// Tries the planes through a fixed pseudo-random series of three voxels, as in RANSAC.
std::vector<Face> flatFacesOf(Outline outline, bool isFlat) {
  constexpr int kTries = 10000;
  const size_t fewest = isFlat ? 30 : 60;
  std::minstd_rand random;  // NOLINT(*-random-generator-seed, cert-msc*)
  // Then most planes are ruled out by the first few voxels.
  for (size_t i = 1; i < outline.all.size(); ++i)
    std::swap(outline.all[i], outline.all[random() % i]);
  const auto pick = [&] { return outline.besideFill[random() % outline.besideFill.size()].at; };
  std::vector<Face> faces;
  for (int i = 0; i < kTries && outline.besideFill.size() >= fewest; ++i) {
    const Vector3 point = pick();
    const Vector3 side = pick() - point;
    const Vector3 across = cross(side, isFlat ? Vector3{0, 0, 1} : pick() - point);
    if (length(across) == 0) continue;
    if (const auto face = faceThrough(outline, point, unit(across), fewest)) {
      std::erase_if(outline.besideFill,
                    [&](auto end) { return face->depthOf(end.at) < kThickness; });
      faces.push_back(*face);
    }
  }
  return faces;
}

// True if the other scan shows background beyond nearly all of the face.
bool endsThere(const VoxelSet& body, const Face& face, const AffineMap& toItsWorld) {
  const auto isOutside = [&](const Vector3& at) {
    return body.holds(toItsWorld.ofPoint(at + 4 * face.normal)) == false;
  };
  return std::ranges::count_if(face.voxels, isOutside) > std::ssize(face.voxels) * 19 / 20;
}

}  // namespace

std::optional<PlacedVolume> withoutFill(Graph& graph, PreparedScan& scan, const PreparedScan& other,
                                        const AffineMap& toOther) {
  const PlacedVolume whole = scan.pyramid.sharpLevel(scan.pyramid.grid());
  const PlacedGrid grid = whole.grid.limitedTo(kSampledVoxels);
  const std::vector<double> samples = collect(graph, onGrid(graph, whole, grid, "cheap"));
  const double fill = commonestAtBorder(samples, grid);
  std::vector<std::byte> isNear(samples.size());
  bool isFound = false;
  for (const Face& face : flatFacesOf({samples, grid, fill}, grid.isFlat())) {
    if (fill == scan.foreground.background &&
        endsThere(other.foreground.body, face, toOther * grid.toWorld)) {
      continue;
    }
    // Nothing lies beyond a face of the grid itself, which may have that value here and there.
    size_t beyond = 0;
    forEachVoxel(grid.sizes,
                 [&](size_t, const Sizes3& at) { beyond += face.depthOf(inDoubles(at)) < -0.01; });
    if (beyond < face.voxels.size() / 2) continue;
    isFound = true;
    forEachVoxel(grid.sizes, [&](size_t number, const Sizes3& at) {
      if (face.depthOf(inDoubles(at)) < kThickness) isNear[number] = std::byte{1};
    });
  }
  if (!isFound) return std::nullopt;

  const Header header = makeHeader(SampleType::UChar, {grid.sizes.begin(), grid.sizes.end()});
  const Array near = graph.addSamples(header, std::move(isNear), "fill");
  const Expression value(whole.array);
  const Expression unlessFill(OP_CHOOSE, {Expression(OP_EQUAL, {value, fill}), kUnset, value});
  const Expression isAtFace(onGrid(graph, {near, grid}, whole.grid, "cheap"));
  const Expression kept(OP_CHOOSE, {isAtFace, unlessFill, value});
  return PlacedVolume{addPointwise(graph, {whole.array, kept, {SampleType::Float}}), whole.grid};
}

}  // namespace gput::ops
