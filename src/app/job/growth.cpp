#include "app/job/growth.h"

#include "array/axes/axes.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/pass_layout.h"

namespace gput::app {
namespace {

// Stated in docs/formats.md.
constexpr int64_t kMostGrowth = 1000;
constexpr int64_t kMostGrownVoxels = int64_t{1} << 32;
constexpr int64_t kMostGrownBytes = int64_t{1} << 40;

// Without frames and channels, whose number is seldom a slip.
int64_t voxelsIn(const Header& header, const Box& region) {
  int64_t count = 1;
  for (const size_t axis : Axes(header).space) count *= region[axis].size();
  return count;
}

}  // namespace

void checkGrowth(const engine::Pass& pass, int64_t sourceSamples) {
  int64_t largest = 0;
  for (size_t id = 0; id < pass.size(); ++id) {
    largest = std::max(largest, pass[id].header().sampleCount());
  }
  if (largest <= kMostGrownVoxels) return;
  for (const auto& [id, region] : engine::regionsNeeded(pass)) {
    const Header& header = pass[id].header();
    const bool isHuge = voxelsIn(header, region) > kMostGrownVoxels ||
                        region.count() * sizeOf(header.type) > kMostGrownBytes;
    if (!isHuge || region.count() / kMostGrowth <= sourceSamples) continue;
    throw Error(
        "the result would be {}, which takes {} and has over {} times as many samples as the "
        "input; check the spacing or the size, and if it is meant, grow it in two commands with a "
        "pipe between",
        header.shapeText(), formatByteSize(header.byteCount()), kMostGrowth);
  }
}

}  // namespace gput::app
