#include "engine/relay.h"

#include "base/error.h"

namespace gput::engine {
namespace {

// Null when the bytes change, or come from a stream that another pass needs too.
Array sourceOfBytes(const Graph& graph, const Pass& pass) {
  Array array = graph.at(graph[pass.root].inputs[0]);
  bool isShared = graph.usesOf(array->id) > 1;
  while (array->node && array->node->keepsBytes) {
    array = graph.at(array->inputs[0]);
    isShared |= graph.usesOf(array->id) > 1;
  }
  return array->node || (isShared && array->isStream()) ? nullptr : array;
}

}  // namespace

bool relay(const Graph& graph, const Budget& budget, Progress& progress,
           const std::function<void()>& beforeWork) {
  const Pass& pass = graph.passes()[0];
  const Array array = pass.take ? sourceOfBytes(graph, pass) : nullptr;
  if (array == nullptr) return false;
  Source& source = *array->source;
  const int64_t total = source.header().byteCount();
  const int64_t window = roundUp(std::clamp<int64_t>(budget.readAheadBytes(), 1, 4 * kMiB), 4096);
  std::vector<Box> slabs;
  if (source.file() == nullptr) {
    const Tiling tiles = source.tiles(Box::whole(source.header()));
    if (!tiles.tile(0).isSlabOf(tiles.region)) return false;
    for (int64_t number = 0; number < tiles.count(); ++number) slabs.push_back(tiles.tile(number));
    source.expect(slabs);
  }
  beforeWork();
  auto slab = slabs.begin();
  for (int64_t done = 0; done < total;) {
    const SharedBytes piece = !slabs.empty() ? source.read(*slab++) : inContext(array->name, [&] {
      return source.file()->map(done, std::min(window, total - done));
    });
    const Progress::Part part(progress, {done, done + std::ssize(piece.bytes)}, {0, total});
    progress.addBytesRead(std::ssize(piece.bytes));
    done += std::ssize(piece.bytes);
    if (done == total) source.finish();
    pass.take([piece](const gpu::Receiver& take) { take(piece.bytes); });
  }
  return true;
}

}  // namespace gput::engine
