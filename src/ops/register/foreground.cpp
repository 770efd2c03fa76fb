#include "ops/register/foreground.h"

#include "ops/reduce/collect.h"

namespace gput::ops {
namespace {

constexpr int64_t kOverviewVoxels = 1 << 17;

// The background is dark, unless the edges of the image are nearly all bright, as on a slide.
bool hasBrightBackground(const std::vector<double>& samples, const PlacedGrid& grid) {
  int64_t balance = 0;
  forEachVoxel(grid.sizes, [&](size_t number, const Sizes3& at) {
    if (grid.facesAt(at) + 1 >= grid.dimensions()) balance += samples[number] > 0.85 ? 1 : -2;
  });
  return balance > 0;
}

std::vector<uint8_t> dilated(std::vector<uint8_t> mask, const Sizes3& sizes, int voxels) {
  size_t stride = 1;
  for (size_t axis = 0; axis < 3; stride *= sizes[axis++]) {
    const size_t line = stride * sizes[axis];
    for (int step = 0; step < voxels; ++step) {
      const std::vector<uint8_t> before = mask;
      for (size_t first = 0; first < mask.size(); first += line) {
        for (size_t i = first + stride; i < first + line; ++i) {
          mask[i] |= before[i - stride];
          mask[i - stride] |= before[i];
        }
      }
    }
  }
  return mask;
}

}  // namespace

Foreground::Foreground(Graph& graph, Pyramid& scan) {
  const PlacedGrid grid = scan.grid().limitedTo(kOverviewVoxels);
  const std::vector<double> samples = collect(graph, scan.level(grid).array);
  background = hasBrightBackground(samples, grid) ? 1 : 0;
  const auto contrastAt = [&](size_t i) { return std::abs(samples[i] - background); };
  double contrast = 0;
  for (size_t i = 0; i < samples.size(); ++i) contrast = std::max(contrast, contrastAt(i));
  std::vector<uint8_t> mask(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) mask[i] = contrastAt(i) >= 0.1 * contrast ? 1 : 0;

  // Every sample may be NaN here, if the scan has only a few that are not.
  const bool isSeen = std::ranges::count(mask, 1) > 0;
  const auto widen = [&](int voxels) {
    mask = dilated(std::move(mask), grid.sizes, voxels);
    for (size_t i = 0; i < samples.size(); ++i) {
      if (std::isnan(samples[i])) mask[i] = isSeen ? 0 : 1;
    }
    return VoxelSet(grid, mask);
  };
  body = widen(1);

  // A resliced copy has both: blank fill, and some air that was measured.
  std::vector<double> measured;
  std::vector<uint8_t> isAir(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    isAir[i] = mask[i] == 0 && contrastAt(i) > kBlank ? 1 : 0;
    if (isAir[i] != 0) measured.push_back(contrastAt(i));
  }
  if (std::ssize(measured) > std::ranges::count(mask, 1) / 20) {
    const auto most = measured.begin() + std::ssize(measured) * 9 / 10;
    std::ranges::nth_element(measured, most);
    noise = *most;
  }
  const std::vector<uint8_t> inBody = mask;
  surroundings = widen(4);

  // Dark air may round to a blank, so what lies near measured air counts too.
  isAir = dilated(std::move(isAir), grid.sizes, noise > 0 ? 3 : 0);
  for (size_t i = 0; i < samples.size(); ++i) mask[i] &= inBody[i] | isAir[i];
  measuredSurroundings = VoxelSet(grid, mask);
}

}  // namespace gput::ops
