#include "ops/surface/smoothing.h"

#include <cmath>
#include <numeric>

#include "ops/programs.h"
#include "ops/segment/bit_mask.h"

namespace gput::ops {
namespace {

using PaddedVertex = std::array<float, 4>;

struct WholeMesh {
  std::vector<MeshVertex> vertices;
  std::vector<MeshTriangle> triangles;
};

// The rings of kernels/surface/smooth.cl.
struct Rings {
  Rings(gpu::Device& device, const WholeMesh& mesh) {
    std::vector<int32_t> ends(mesh.vertices.size() + 1);
    for (const MeshTriangle& triangle : mesh.triangles) {
      for (const uint32_t corner : triangle) ++ends[corner];
    }
    std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
    std::vector<std::array<uint32_t, 2>> pairs(ends.back());
    for (const MeshTriangle& triangle : mesh.triangles) {
      for (size_t i = 0; i < 3; ++i)
        pairs[--ends[triangle[i]]] = {triangle[(i + 1) % 3], triangle[(i + 2) % 3]};
    }
    starts = device.table(ends);
    corners = device.table(pairs);
  }

  gpu::Buffer starts, corners;
};

class MeshSmoother : public Sweep {
 public:
  MeshSmoother(const Header& stub, const MeshSource& source, int64_t vertices, int64_t triangles,
               int64_t rounds)
      : Sweep(stub), source_(source), vertices_(vertices), triangles_(triangles), rounds_(rounds) {}

  // On the host and on the device.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                             const gpu::Traits&) const override {
    std::vector<int64_t> buffers(6, pointBytes());
    buffers.insert(buffers.end(), {triangles_ * 12, triangles_ * 24, triangles_ * 24});
    return buffers;
  }

  [[nodiscard]] double effort(const Box&) const override {
    return 20 * static_cast<double>(vertices_ * rounds_);
  }

  void run(gpu::Device& device, const Work&) override {
    mesh_->vertices.reserve(vertices_);
    mesh_->triangles.reserve(triangles_);
    source_(true, [&](const MeshPiece& piece) {
      std::ranges::copy(piece.vertices, std::back_inserter(mesh_->vertices));
      std::ranges::copy(piece.triangles, std::back_inserter(mesh_->triangles));
    });
    const Rings rings(device, *mesh_);

    // Small coordinates keep more digits.
    const MeshVertex origin = mesh_->vertices[0];
    std::vector<PaddedVertex> points(vertices_);
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t axis = 0; axis < 3; ++axis)
        points[i][axis] = mesh_->vertices[i][axis] - origin[axis];
    }
    const gpu::Buffer starts = device.table(std::exchange(points, {}));
    points =
        gpu::receive<PaddedVertex>(device.download(smooth(device, rings, starts), pointBytes()));
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t axis = 0; axis < 3; ++axis)
        mesh_->vertices[i][axis] = points[i][axis] + origin[axis];
    }
  }

  std::shared_ptr<const WholeMesh> value() { return mesh_; }

 private:
  [[nodiscard]] int64_t pointBytes() const { return vertices_ * int64_t{sizeof(PaddedVertex)}; }

  [[nodiscard]] gpu::Buffer smooth(gpu::Device& device, const Rings& rings,
                                   const gpu::Buffer& starts) const {
    const auto count = static_cast<int32_t>(vertices_);
    const gpu::Buffer bends = device.allocate(pointBytes());
    const gpu::Buffer shares = device.allocate(pointBytes() / 2);
    const auto launch = [&](const std::string& kernel,
                            const std::vector<gpu::Argument>& arguments) {
      device.launch(surfaceProgram(), kernel, gridOver(device, count), arguments);
    };
    gpu::Buffer points = starts;
    const auto measure = [&] {
      launch("measureVertices", {rings.starts, rings.corners, count, points, bends, shares});
    };
    const auto volumeAndGrowth = [&] {
      std::array<double, 2> sums{};
      for (const auto& share :
           gpu::receive<std::array<float, 2>>(device.download(shares, pointBytes() / 2))) {
        sums = {sums[0] + share[0], sums[1] + share[1]};
      }
      return sums;
    };
    measure();
    const double wanted = volumeAndGrowth()[0];
    for (int64_t round = 0; round < rounds_; ++round) {
      const gpu::Buffer moved = device.allocate(pointBytes());
      launch("smoothVertices", {rings.starts, rings.corners, count, points, bends, starts, moved});
      points = moved;
      measure();
    }
    // Newton's method.
    constexpr int kMostOffsets = 10;
    constexpr double kVolumeLeeway = 1e-4;
    constexpr double kLargestOffset = 0.25;
    for (int i = 0; i < kMostOffsets; ++i) {
      const auto [volume, growth] = volumeAndGrowth();
      if (std::abs(wanted - volume) <= kVolumeLeeway * wanted || growth == 0) break;
      const double offset = std::clamp((wanted - volume) / growth, -kLargestOffset, kLargestOffset);
      launch("offsetVertices", {count, bends, static_cast<float>(offset), points});
      measure();
    }
    return points;
  }

  const MeshSource& source_;
  int64_t vertices_, triangles_, rounds_;
  std::shared_ptr<WholeMesh> mesh_ = std::make_shared<WholeMesh>();
};

}  // namespace

MeshSource smoothMesh(Graph& graph, const MeshSource& mesh, int64_t vertices, int64_t triangles,
                      int64_t rounds) {
  // A pass needs an input, though this one reads none.
  const Array stub =
      graph.addSamples(makeHeader(SampleType::UChar, {1}), {std::byte{}}, "the mesh");
  const auto whole =
      graph.evaluate(MeshSmoother(stub->header(), mesh, vertices, triangles, rounds), {&stub, 1});
  return [whole](bool, const auto& take) {
    constexpr size_t kInPiece = 1 << 14;
    const auto inPieces = [&](const auto& all, auto member) {
      for (size_t first = 0; first < all.size(); first += kInPiece) {
        MeshPiece piece;
        piece.*member = std::span(all).subspan(first, std::min(kInPiece, all.size() - first));
        take(piece);
      }
    };
    inPieces(whole->vertices, &MeshPiece::vertices);
    inPieces(whole->triangles, &MeshPiece::triangles);
  };
}

}  // namespace gput::ops
