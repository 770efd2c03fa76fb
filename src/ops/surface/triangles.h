#pragma once

#include <functional>

#include "ops/surface/cell_store.h"

namespace gput::ops {

using MeshVertex = std::array<float, 3>;
using MeshTriangle = std::array<uint32_t, 3>;  // anticlockwise from outside

// The next vertices and triangles of a mesh. Vertices count from 0 through all the pieces. A
// triangle may use those of earlier pieces, but none before `oldest`.
struct MeshPiece {
  std::span<const MeshVertex> vertices;
  std::span<const MeshTriangle> triangles;
  int64_t oldest = 0;
};

// Hands over a mesh's pieces in order. Without `withTriangles`, it may leave those out.
using MeshSource =
    std::function<void(bool withTriangles, const std::function<void(const MeshPiece&)>&)>;

// The vertices that a cell makes: one on each crossed edge that ends at its last corner.
int verticesOf(uint8_t code);

// Joins the cells of a region, which must be in file order, into a mesh in voxel indices. No vertex
// is nearer to a voxel's centre than `leastCrossing`. The store must outlive the result.
MeshSource joinCells(const CellStore& cells, uint32_t number, float leastCrossing);

}  // namespace gput::ops
