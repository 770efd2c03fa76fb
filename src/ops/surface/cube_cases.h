#pragma once

#include <cstdint>

#include "array/geometry/vector3.h"

// The cases of marching cubes, by a cell's code. Edge 4a + u + 2v runs along axis a, at u on the
// next axis and v on the one after.
namespace gput::ops {

using EdgeTriangle = std::array<uint8_t, 3>;

struct CubeCase {
  std::vector<EdgeTriangle> triangles;  // anticlockwise from outside
  unsigned edges = 0;                   // a bit for each that the surface crosses
};

// Corners that are inside and share no edge are kept apart. So the cells' surfaces always join, and
// each side of a triangle belongs to exactly one other.
const std::array<CubeCase, 256>& cubeCases();

// The area of that cell's surface as the surface-distance package has it, with the vertices half
// way along the edges. It takes a code of more than four corners by its complement.
double surfelArea(uint8_t code, const Vector3& spacings);

}  // namespace gput::ops
