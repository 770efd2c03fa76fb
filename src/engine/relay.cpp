#include "engine/relay.h"

#include "base/error.h"

namespace gput::engine {
namespace {

// Null if the bytes change on the way, or come from a stream that must be kept for a later pass.
Source* sourceOfBytes(const Pass& pass) {
  const Pass::Entry* array = &pass[pass[pass.root()].inputs[0]];
  while (array->node != nullptr && array->node->keepsBytes) array = &pass[array->inputs[0]];
  return array->has(Source::Access::Stream) && pass.expectsMore() ? nullptr : array->source;
}

}  // namespace

bool relay(const Pass& pass, const Budget& budget, Progress& progress) {
  const auto* const sink = dynamic_cast<const Sink*>(pass[pass.root()].node);
  if (sink == nullptr || sourceOfBytes(pass) == nullptr) return false;
  Source& source = *sourceOfBytes(pass);
  const int64_t total = source.header().byteCount();
  const int64_t window = roundUp(std::clamp<int64_t>(budget.readAheadBytes(), 1, 4 * kMiB), 4096);
  std::vector<Box> slabs;
  if (source.file() == nullptr) {
    const Tiling tiles = source.tiles(Box::whole(source.header()));
    if (!tiles.tile(0).isSlabOf(tiles.region)) return false;
    for (int64_t number = 0; number < tiles.count(); ++number) slabs.push_back(tiles.tile(number));
    source.expect(slabs);
  }
  pass.beginWork();
  auto slab = slabs.begin();
  for (int64_t done = 0; done < total;) {
    const SharedBytes piece = !slabs.empty() ? source.read(*slab++) : inContext(source.name(), [&] {
      return source.file()->map(done, std::min(window, total - done));
    });
    const Progress::Part part(progress, {done, done + std::ssize(piece.bytes)}, {0, total});
    progress.addBytesRead(std::ssize(piece.bytes));
    done += std::ssize(piece.bytes);
    if (done == total) source.finish();
    sink->take([piece](const gpu::Receiver& take) { take(piece.bytes); });
  }
  return true;
}

}  // namespace gput::engine
