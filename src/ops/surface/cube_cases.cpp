#include "ops/surface/cube_cases.h"

#include <bit>
#include <map>
#include <span>

namespace gput::ops {
namespace {

using Triangles = std::vector<EdgeTriangle>;

uint8_t edgeBetween(unsigned a, unsigned b) {
  const int axis = std::countr_zero(a ^ b);
  return 4 * axis + (a >> (axis + 1) % 3 & 1) + 2 * (a >> (axis + 2) % 3 & 1);
}

Vector3 middleOf(uint8_t edge) {
  const size_t axis = edge / 4;
  Vector3 middle{};
  middle[axis] = 0.5;
  middle[(axis + 1) % 3] = edge & 1;
  middle[(axis + 2) % 3] = edge >> 1 & 1;
  return middle;
}

double areaOf(const Triangles& triangles, const Vector3& spacings) {
  double area = 0;
  for (const auto& [a, b, c] : triangles) {
    const Vector3 normal = cross(middleOf(b) - middleOf(a), middleOf(c) - middleOf(a));
    area +=
        0.5 * length({normal[0] * spacings[1] * spacings[2], normal[1] * spacings[0] * spacings[2],
                      normal[2] * spacings[0] * spacings[1]});
  }
  return area;
}

// On each face, the outline leads from where the corners turn inside to where they turn outside.
std::map<uint8_t, uint8_t> outlinesOf(unsigned code) {
  std::map<uint8_t, uint8_t> next;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned axis = face / 2;
    const unsigned first = (face % 2) << axis;
    const unsigned u = 1 << (axis + 2 - face % 2) % 3;
    const unsigned v = 1 << (axis + 1 + face % 2) % 3;
    const std::array ring{first, first + u, first + u + v, first + v};
    const auto isInside = [&](size_t i) { return (code >> ring[i % 4] & 1) != 0; };
    const auto edgeAfter = [&](size_t i) { return edgeBetween(ring[i % 4], ring[(i + 1) % 4]); };
    for (size_t i = 0; i < 4; ++i) {
      if (isInside(i) || !isInside(i + 1)) continue;
      size_t last = i + 1;
      while (isInside(last + 1)) ++last;
      next[edgeAfter(i)] = edgeAfter(last);
    }
  }
  return next;
}

// A side in a face of the cell could also be a side in the next cell.
bool liesInFace(uint8_t a, uint8_t b) {
  const Vector3 sum = middleOf(a) + middleOf(b);
  return std::ranges::any_of(sum, [](double twice) { return twice == 0 || twice == 2; });
}

// The triangles of the greatest area that fill a loop, which are those of the classic table. Empty
// if there are none.
Triangles fill(std::span<const uint8_t> loop) {
  Triangles best;
  for (size_t apex = 1; apex + 1 < loop.size(); ++apex) {
    Triangles tried{{loop[0], loop[apex], loop.back()}};
    for (const std::span side : {loop.first(apex + 1), loop.subspan(apex)}) {
      if (side.size() == 2 || liesInFace(side.front(), side.back())) continue;
      std::ranges::copy(fill(side), std::back_inserter(tried));
    }
    if (tried.size() + 2 == loop.size() &&
        areaOf(tried, {1, 1, 1}) > areaOf(best, {1, 1, 1}) + 1e-9)
      best = tried;
  }
  return best;
}

std::array<CubeCase, 256> makeCases() {
  std::array<CubeCase, 256> cases;
  for (unsigned code = 0; code < cases.size(); ++code) {
    for (std::map<uint8_t, uint8_t> next = outlinesOf(code); !next.empty();) {
      std::vector<uint8_t> loop;
      for (auto step = next.extract(next.begin()); step; step = next.extract(step.mapped())) {
        loop.push_back(step.key());
        cases[code].edges |= 1 << step.key();
      }
      std::ranges::copy(fill(loop), std::back_inserter(cases[code].triangles));
    }
  }
  return cases;
}

}  // namespace

const std::array<CubeCase, 256>& cubeCases() {
  static const std::array<CubeCase, 256> cases = makeCases();
  return cases;
}

double surfelArea(uint8_t code, const Vector3& spacings) {
  return areaOf(cubeCases()[std::popcount(code) > 4 ? 255 - code : code].triangles, spacings);
}

}  // namespace gput::ops
