#include "ops/boundary.h"

#include "gpu/program.h"

namespace gput::ops {

Range sourcesOf(Range reach, int64_t size, Boundary boundary) {
  if (Range{0, size}.contains(reach)) return reach;
  if (boundary == Boundary::Wrap) return {0, size};
  if (boundary == Boundary::Mirror) {
    reach = {std::min(reach.begin, 2 * size - reach.end), std::max(reach.end, 1 - reach.begin)};
  }
  return {std::clamp<int64_t>(reach.begin, 0, size - 1), std::clamp<int64_t>(reach.end, 1, size)};
}

Range neededFor(Range reach, int64_t size, Boundary boundary) {
  return boundary == Boundary::Wrap && reach.size() < size ? reach
                                                           : sourcesOf(reach, size, boundary);
}

size_t chooseSlabAxis(const Header& header, const std::vector<size_t>& filtered) {
  size_t axis = filtered.empty() ? 0 : filtered.back();
  while (filtered.size() < 3 && axis + 1 < header.axes.size() &&
         header.stride(axis) < gpu::Program::kCpuLanes) {
    ++axis;
  }
  return axis;
}

}  // namespace gput::ops
