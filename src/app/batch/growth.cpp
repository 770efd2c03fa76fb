#include "app/batch/growth.h"

#include <filesystem>

#include "core/axes.h"
#include "core/error.h"
#include "engine/layout.h"

namespace gput::app {
namespace {

// Stated in docs/formats.md.
constexpr int64_t kMostGrowth = 1000;
constexpr int64_t kHarmlessBytes = int64_t{64} << 30;
constexpr int64_t kMostGrownBytes = int64_t{1} << 40;

// Without frames and channels, whose number is no slip.
int64_t bytesInSpace(const Header& header, const Box& region) {
  int64_t bytes = sizeOf(header.type);
  for (const size_t axis : Axes(header).space) bytes *= region[axis].size();
  return bytes;
}

// 0 unless the job writes files.
int64_t roomForOutput(const Request& request, const Job& job) {
  const std::string path = job.output.path();
  std::error_code failure;
  if (!request.output || path == "-" || std::filesystem::is_other(path, failure)) return 0;
  std::filesystem::path folder = std::filesystem::absolute(path, failure).parent_path();
  while (folder.has_relative_path() && !std::filesystem::exists(folder, failure)) {
    folder = folder.parent_path();
  }
  const std::filesystem::space_info space = std::filesystem::space(folder, failure);
  return failure ? 0 : static_cast<int64_t>(std::min<uintmax_t>(space.available, kMostGrownBytes));
}

}  // namespace

void checkGrowth(const Graph& graph, const Request& request, const Job& job) {
  int64_t given = 0;
  int64_t largest = 0;
  for (const Vertex& array : graph.vertices()) {
    if (array.source) given += array.header().sampleCount();
    largest = std::max(largest, array.header().byteCount());
  }
  if (largest <= kHarmlessBytes) return;
  for (const Pass& pass : graph.passes()) {
    for (const auto& [id, region] : engine::regionsNeeded(graph, pass.root)) {
      const Header& header = graph[id].header();
      const int64_t bytes = region.count() * sizeOf(header.type);
      if (region.count() / kMostGrowth <= given) continue;
      const bool isAbsurd = bytes > kMostGrownBytes;
      if (!isAbsurd && (bytesInSpace(header, region) <= kHarmlessBytes ||
                        bytes <= roomForOutput(request, job))) {
        continue;
      }
      throw Error(
          "the result would be {}, which takes {} and has {} times as many samples as the input; "
          "check the spacing or the size{}",
          header.shapeText(), formatByteSize(header.byteCount()), header.sampleCount() / given,
          isAbsurd ? "" : ", or give -o a file on a disk with that much room");
    }
  }
}

}  // namespace gput::app
