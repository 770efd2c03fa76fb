#include "cmds/shared/boundary.h"

#include "cmds/shared/options.h"

namespace gput::cmds {

std::vector<Option> Edges::options() {
  return {choiceOption("-b,--boundary", "BOUNDARY",
                       "What lies past the edge: bleed repeats the edge, wrap the other side, "
                       "mirror a reflection, pad the value of -v; weight leaves it out. Default: "
                       "bleed.",
                       boundary, {"bleed", "wrap", "mirror", "pad", "weight"}),
          {"-v,--value", "PAD", "The value for -b pad. Default: 0.", store(pad, parseNumber)}};
}

Range sourcesOf(Range reach, int64_t size, Boundary boundary) {
  if (Range{0, size}.contains(reach)) return reach;
  if (boundary == Boundary::Wrap) return {0, size};
  if (boundary == Boundary::Mirror) {
    reach = {std::min(reach.begin, 2 * size - reach.end), std::max(reach.end, 1 - reach.begin)};
  }
  return {std::clamp<int64_t>(reach.begin, 0, size - 1), std::clamp<int64_t>(reach.end, 1, size)};
}

Range SlabAxis::needs(Range planes) const {
  const int64_t firstVolume = planes.begin / made;
  const int64_t lastVolume = (planes.end - 1) / made;
  const Range ends{reach(planes.begin % made).begin, reach((planes.end - 1) % made).end};
  if (wrapsRound()) {
    const bool isOneRun = totalPlanes == size && ends.size() < size;
    return (isOneRun ? ends : Range{firstVolume, lastVolume + 1} * size) * planeSamples;
  }
  // A mirror at the far end looks back. Counting that in early keeps a stream moving forward.
  const int64_t low = sourcesOf({ends.begin, reach(made - 1).end}, size, boundary).begin;
  const int64_t start = firstVolume == lastVolume ? ends.begin : reach(0).begin;
  const int64_t high = sourcesOf({start, ends.end}, size, boundary).end;
  return Range{firstVolume * size + low, lastVolume * size + high} * planeSamples;
}

bool SlabAxis::wrapsRound() const {
  return boundary == Boundary::Wrap && (reach(0).begin < 0 || reach(made - 1).end > size);
}

Planes SlabAxis::planesOf(const Slab& slab) const {
  return {slab.range.begin / planeSamples, slab.range.size() / planeSamples, totalPlanes};
}

size_t chooseSlabAxis(const Header& header, const std::vector<size_t>& filtered) {
  size_t axis = filtered.empty() ? 0 : filtered.back();
  while (filtered.size() < 3 && axis + 1 < header.axes.size() &&
         header.stride(axis) < gpu::Program::kCpuLanes) {
    ++axis;
  }
  return axis;
}

}  // namespace gput::cmds
