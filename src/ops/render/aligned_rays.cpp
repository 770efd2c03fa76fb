#include "ops/render/aligned_rays.h"

#include <cmath>

#include "kernels/render/aligned.h"
#include "ops/measure.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// Which coordinate of the rays (depth, column or row) moves a sample along an axis of the volume.
enum RayAxis : size_t { kDepth, kColumn, kRow };

std::optional<RayAxis> rayAxisOf(const Rays& rays, size_t axis) {
  const std::array rates{rays.step[axis][0], rays.origin[axis][1], rays.origin[axis][2]};
  if (std::ranges::count(rates, 0.0F) != 2 || rays.step[axis][1] != 0 || rays.step[axis][2] != 0) {
    return std::nullopt;
  }
  return rates[kDepth] != 0 ? kDepth : (rates[kColumn] != 0 ? kColumn : kRow);
}

struct Line {
  std::vector<Stop> stops;
  int64_t skipped = 0;  // pixels before the first
  // Returns the sample positions on one axis, by the same arithmetic as mip.cl and sample.cl.
};

// By the arithmetic of mip.cl and sample.cl.
Line stopsAlong(const Rays& rays, const Volume& volume, size_t axis, RayAxis rayAxis) {
  const int32_t first = axis == 2 ? volume.firstPlane : 0;
  const int32_t last = first + (axis == 2 ? volume.planes : volume.size[axis]) - 1;
  const int32_t pixels = rayAxis == kColumn ? rays.width : rays.height;
  const int64_t count = rayAxis == kDepth ? std::llround(rays.lastK - rays.firstK) + 1 : pixels;
  const float start = rayAxis == kDepth ? rays.firstK : -0.5F * static_cast<float>(pixels - 1);
  const float rate = rayAxis == kDepth ? rays.step[axis][0] : rays.origin[axis][rayAxis];
  Line line;
  for (int64_t i = 0; i < count; ++i) {
    const float position = std::fma(start + static_cast<float>(i), rate, rays.origin[axis][0]);
    if (!(position >= rays.boxLow[axis] && position <= rays.boxHigh[axis])) continue;
    if (line.stops.empty()) line.skipped = i;
    const float inside = std::clamp(position, static_cast<float>(first), static_cast<float>(last));
    const int32_t lower = std::min(static_cast<int32_t>(inside), last - 1);
    const float t = inside - static_cast<float>(lower);
    line.stops.push_back({lower - first, {t, t}});
  }
  return line;
}

// z is blended last, so between two planes a ray's samples only rise or only fall. If a plane is
// not finite, only a sample on the other counts, which is again the first or the last.
std::vector<Stop> withoutInnerStops(const std::vector<Stop>& stops) {
  std::vector<Stop> kept;
  for (size_t i = 0; i < stops.size(); ++i) {
    const bool isInner = i > 0 && i + 1 < stops.size() && stops[i - 1].lower == stops[i + 1].lower;
    if (!isInner) kept.push_back(stops[i]);
  }
  return kept;
}

std::vector<Stop> paired(const std::vector<Stop>& stops) {
  std::vector<Stop> pairs;
  for (size_t i = 0; i < stops.size(); ++i) {
    pairs.push_back(stops[i]);
    if (i + 1 < stops.size() && stops[i + 1].lower == stops[i].lower) {
      pairs.back().t[1] = stops[++i].t[0];
    }
  }
  return pairs;
}

// Orders the stops so that each reads only its upper layer, adding empty stops to load lower ones.
std::vector<Stop> chained(std::vector<Stop> stops) {
  std::ranges::stable_sort(stops, {}, &Stop::lower);
  std::vector<Stop> chain;
  for (const Stop& stop : stops) {
    if (chain.empty() || chain.back().lower != stop.lower - 1)
      chain.push_back({stop.lower - 1, {NAN, NAN}});
    chain.push_back(stop);
  }
  // The kernel may repeat the last.
  chain.push_back({chain.back().lower, {NAN, NAN}});
  return chain;
}

gpu::LaunchGrid gridFor(const AlignedRays& rays, bool isCpu) {
  std::array<int64_t, 3> stops{rays.stops[0], rays.stops[1], rays.stops[2]};
  stops[rays.along] = 1;
  if (isCpu) {
    return {{ceilDiv(stops[0], STOPS_IN_ROW), ceilDiv(stops[1], STOPS_ACROSS),
             ceilDiv(stops[2], STOPS_ACROSS)}};
  }
  if (rays.along == 1) std::swap(stops[1], stops[2]);
  return {stops, {GROUP_WIDTH, GROUP_HEIGHT, 1}, rays.along == 0};
}

}  // namespace

bool areAligned(const Rays& rays) {
  const std::array rayAxes{rayAxisOf(rays, 0), rayAxisOf(rays, 1), rayAxisOf(rays, 2)};
  return std::ranges::is_permutation(rayAxes, std::array{kDepth, kColumn, kRow});
}

bool allRaysHit(const Rays& rays, const Volume& volume) {
  return std::ranges::all_of(std::array<size_t, 3>{0, 1, 2}, [&](size_t axis) {
    const RayAxis rayAxis = rayAxisOf(rays, axis).value_or(kDepth);
    return std::ssize(stopsAlong(rays, volume, axis, rayAxis).stops) >=
           std::array{1, rays.width, rays.height}[rayAxis];
  });
}

void castAlignedRays(gpu::Device& device, const gpu::Buffer& slab, SampleType type,
                     const Volume& volume, const Rays& rays, const gpu::Buffer& totals,
                     int32_t totalsAt) {
  const bool isCpu = device.traits().cpuTraversal;
  AlignedRays aligned{.type = static_cast<int32_t>(type),
                      .sign = rays.measure == MIN ? -1.0F : 1.0F,
                      .start = volume.start,
                      .firstPixel = totalsAt};
  std::vector<Stop> stops;
  for (size_t axis = 0; axis < 3; ++axis) {
    const RayAxis rayAxis = rayAxisOf(rays, axis).value_or(kDepth);
    Line line = stopsAlong(rays, volume, axis, rayAxis);
    if (line.stops.empty()) return;
    if (rayAxis == kDepth) {
      aligned.along = static_cast<int32_t>(axis);
      if (axis == 2) line.stops = withoutInnerStops(line.stops);
      if (!isCpu) line.stops = axis == 0 ? paired(line.stops) : chained(paired(line.stops));
    }
    aligned.stride[axis] = volume.stride[axis];
    aligned.toNextPlane =
        (line.stops[0].lower > line.stops.back().lower ? -1 : 1) * volume.stride[axis];
    aligned.firstStop[axis] = static_cast<int32_t>(stops.size());
    aligned.stops[axis] = static_cast<int32_t>(line.stops.size());
    aligned.pixelStep[axis] = std::array{0, 1, rays.width}[rayAxis];
    aligned.firstPixel += static_cast<int32_t>(line.skipped) * aligned.pixelStep[axis];
    std::ranges::copy(line.stops, std::back_inserter(stops));
  }
  device.launch(alignedRayProgram(device.traits()), "mipAligned", gridFor(aligned, isCpu),
                {slab, aligned, device.table(stops), totals});
}

}  // namespace gput::ops
