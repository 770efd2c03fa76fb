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

void checkGrowth(const Graph& graph) {
  int64_t given = 0;
  int64_t largest = 0;
  for (const Vertex& array : graph.vertices()) {
    if (array.source) given += array.header().sampleCount();
    largest = std::max(largest, array.header().sampleCount());
  }
  if (largest <= kMostGrownVoxels) return;
  for (const Pass& pass : graph.passes()) {
    for (const auto& [id, region] : engine::regionsNeeded(graph, pass.root)) {
      const Header& header = graph[id].header();
      const bool isHuge = voxelsIn(header, region) > kMostGrownVoxels ||
                          region.count() * sizeOf(header.type) > kMostGrownBytes;
      if (!isHuge || region.count() / kMostGrowth <= given) continue;
      throw Error(
          "the result would be {}, which takes {} and has over {} times as many samples as the "
          "input; "
          "check the spacing or the size, and if it is meant, grow it in two commands with a pipe "
          "between",
          header.shapeText(), formatByteSize(header.byteCount()), kMostGrowth);
    }
  }
}

}  // namespace gput::app
