#include "ops/surface/triangles.h"

#include <bit>

#include "ops/surface/cube_cases.h"

namespace gput::ops {
namespace {

constexpr size_t kCellsInPiece = 1 << 13;

// A bit for each axis along which a cell makes a vertex.
constexpr unsigned axesCrossed(unsigned code) {
  const unsigned differs = (code & 128) != 0 ? ~code : code;
  return (differs >> 6 & 1) | (differs >> 4 & 2) | (differs >> 1 & 4);
}

// A bit for each axis along which the cell that owns an edge lies one back.
constexpr unsigned ownerOf(unsigned edge) {
  const unsigned axis = edge / 4;
  return (~edge & 1) << (axis + 1) % 3 | (~edge >> 1 & 1) << (axis + 2) % 3;
}

constexpr uint64_t stepBack(unsigned axes) {
  return (axes & 1) | uint64_t{axes >> 1 & 1} << POSITION_BITS |
         uint64_t{axes >> 2} << 2 * POSITION_BITS;
}

// An edge's vertex was made by a cell that is at most a plane and a row back. Those come in order,
// so a cursor for each direction finds them.
class CellJoiner {
 public:
  explicit CellJoiner(float leastCrossing) : leastCrossing_(leastCrossing) {}

  MeshPiece join(std::span<const Cell> cells, bool withTriangles) {
    vertices_.clear();
    triangles_.clear();
    forgetBefore(cells.front().position);
    const int64_t oldest = owners_.empty() ? made_ : owners_.front().firstVertex;
    for (const Cell& cell : cells) {
      const unsigned axes = axesCrossed(codeOf(cell));
      if (axes != 0) owners_.push_back({cell.position, made_, axes});
      addVertices(cell, axes);
      if (withTriangles) addTriangles(cell);
    }
    return {vertices_, triangles_, oldest};
  }

 private:
  struct Owner {
    uint64_t position;
    uint32_t firstVertex;
    unsigned axes;
  };

  void forgetBefore(uint64_t position) {
    const uint64_t least = position - std::min(position, stepBack(7));
    const size_t old =
        std::ranges::lower_bound(owners_, least, {}, &Owner::position) - owners_.begin();
    if (2 * old < owners_.size()) return;
    owners_.erase(owners_.begin(), owners_.begin() + static_cast<std::ptrdiff_t>(old));
    for (size_t& cursor : cursors_) cursor -= std::min(cursor, old);
  }

  void addVertices(const Cell& cell, unsigned axes) {
    for (; axes != 0; axes &= axes - 1, ++made_) {
      const int axis = std::countr_zero(axes);
      const auto part =
          static_cast<float>(cell.crossings >> axis * CROSSING_BITS & (WHOLE_EDGE - 1));
      MeshVertex& vertex = vertices_.emplace_back();
      for (size_t i = 0; i < 3; ++i) vertex[i] = static_cast<float>(positionOf(cell, i));
      vertex[axis] -= 1 - std::clamp(part / float{WHOLE_EDGE}, leastCrossing_, 1 - leastCrossing_);
    }
  }

  void addTriangles(const Cell& cell) {
    const CubeCase& own = cases_[codeOf(cell)];
    std::array<uint32_t, 12> onEdge;
    for (unsigned edges = own.edges; edges != 0; edges &= edges - 1) {
      const unsigned edge = std::countr_zero(edges);
      const uint64_t position = cell.position - kEdges[edge].stepBack;
      size_t& cursor = cursors_[kEdges[edge].owner];
      while (owners_[cursor].position < position) ++cursor;
      const unsigned earlier = owners_[cursor].axes & ((1 << edge / 4) - 1);
      onEdge[edge] = owners_[cursor].firstVertex + (earlier & 1) + (earlier >> 1);
    }
    for (const auto& [a, b, c] : own.triangles)
      triangles_.push_back({onEdge[a], onEdge[b], onEdge[c]});
  }

  struct EdgeOwner {
    unsigned owner;
    uint64_t stepBack;
  };
  static constexpr std::array<EdgeOwner, 12> kEdges = [] {
    std::array<EdgeOwner, 12> edges{};
    for (unsigned edge = 0; edge < edges.size(); ++edge)
      edges[edge] = {ownerOf(edge), stepBack(ownerOf(edge))};
    return edges;
  }();

  const std::array<CubeCase, 256>& cases_ = cubeCases();
  float leastCrossing_;
  uint32_t made_ = 0;
  std::vector<Owner> owners_;
  std::array<size_t, 8> cursors_{};
  std::vector<MeshVertex> vertices_;
  std::vector<MeshTriangle> triangles_;
};

}  // namespace

int verticesOf(uint8_t code) { return std::popcount(axesCrossed(code)); }

MeshSource joinCells(const CellStore& cells, uint32_t number, float leastCrossing) {
  return [&cells, number, leastCrossing](bool withTriangles, const auto& take) {
    CellJoiner joiner(leastCrossing);
    std::vector<Cell> room;
    for (const CellStore::Chunk& chunk : cells.chunks()) {
      const CellStore::Segment* const segment = CellStore::find(chunk, number);
      if (segment == nullptr) continue;
      const Range own = Range{0, segment->count} + segment->first;
      for (Range piece = Range{0, kCellsInPiece} + own.begin; piece.begin < own.end;
           piece = piece + kCellsInPiece) {
        take(joiner.join(cells.read(chunk, piece.within(own), room), withTriangles));
      }
    }
  };
}

}  // namespace gput::ops
