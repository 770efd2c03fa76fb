#include "engine/executor.h"

#include "base/error.h"
#include "base/host_memory.h"
#include "base/pool.h"
#include "engine/walk.h"

namespace gput::engine {
namespace {

class RealRun : public Walk {
 public:
  RealRun(const Graph& graph, const Plan& plan, gpu::Device& device,
          std::map<size_t, TileStore>& stores, Progress& progress)
      : Walk(graph, plan.layout),
        plan_(plan),
        device_(device),
        stores_(stores),
        progress_(progress),
        nodes_(plan.layout.arrays.size()) {}

 private:
  struct NodeBuffers {
    std::vector<Tile> inputs;
    gpu::Buffer output;

    // A request that is being put together on the host.
    std::shared_ptr<std::byte> gathered;
  };

  [[nodiscard]] int64_t sampleBytes(size_t array) const {
    return sizeOf(graph()[array].header().type);
  }

  // Always the largest that the slot will need, so that the pools can lend the same blocks again.
  [[nodiscard]] int64_t roomFor(Slot slot) const {
    return plan_.profile.arrays[slot.node].slotBytes[slot.number];
  }

  Tile& tileIn(Slot slot) {
    std::vector<Tile>& inputs = nodes_[slot.node].inputs;
    inputs.resize(std::max(inputs.size(), slot.number + 1));
    return inputs[slot.number];
  }

  std::byte* hostFor(Slot slot) {
    std::shared_ptr<std::byte>& gathered = nodes_[slot.node].gathered;
    if (!gathered) gathered = hostBlocks_.take(roomFor(slot));
    return gathered.get();
  }

  [[nodiscard]] bool isWanted(size_t array, int64_t tile) const {
    return plan_.kept.contains(array) ||
           plan_.profile.arrays[array].lastTake[tile] != ArrayUsage::kNever;
  }

  [[nodiscard]] SharedBytes mapSlab(size_t array, const Box& slab) const {
    const int64_t start = Box::whole(graph()[array].header()).offsetOf(slab);
    return inContext(graph()[array].name, [&] {
      return graph()[array].source->file()->map(start * sampleBytes(array),
                                                slab.count() * sampleBytes(array));
    });
  }

  void ask(Slot slot, const BoxRequest& request) override {
    Tile& tile = tileIn(slot) = {nullptr, request.box};
    if (layout().arrays[request.array].way != ArrayLayout::Way::Direct) return;
    const Vertex& array = graph()[request.array];
    const Box whole = Box::whole(array.header());
    progress_.addBytesRead(request.box.count() * sampleBytes(array.id));
    if (whole.contains(request.box) && request.box.isSlabOf(whole)) {
      tile.buffer = device_.upload(mapSlab(array.id, request.box));
      return;
    }
    const Timed timed("read");
    inContext(array.name, [&] {
      for (const Piece& piece : piecesOf(request.box, whole)) {
        readBox(*array.source->file(), 0, whole, piece, sampleBytes(array.id), hostFor(slot));
      }
    });
  }

  void take(Slot slot, const BoxRequest& request, int64_t number, const Piece& piece) override {
    TileStore& store = stores_.at(request.array);
    if (store.isSpilled()) {
      store.read(number, piece, hostFor(slot));
    } else {
      const Tile from = store.get(number);
      Tile& to = tileIn(slot);
      if (from.box.contains(to.box) && from.box.offsetOf(to.box) == 0 &&
          to.box.isSlabOf(from.box)) {
        to.buffer = from.buffer;
      } else {
        if (!to.buffer) to.buffer = device_.allocate(roomFor(slot));
        copyBox(device_, piece.box.within(from.box), sampleBytes(request.array), from,
                {to.buffer, piece.frame});
      }
    }
    const std::vector<int64_t>& lastTake = plan_.profile.arrays[request.array].lastTake;
    if (!lastTake.empty() && lastTake[number] == now() && !plan_.kept.contains(request.array)) {
      store.drop(number);
    }
  }

  void arrive(Slot slot, const BoxRequest& request) override {
    const std::shared_ptr<std::byte> gathered = std::move(nodes_[slot.node].gathered);
    if (!gathered) return;
    const auto bytes = static_cast<size_t>(request.box.count() * sampleBytes(request.array));
    tileIn(slot).buffer = device_.upload({{gathered.get(), bytes}, gathered});
  }

  void share(Slot slot, size_t earlier) override {
    const Tile same = nodes_[slot.node].inputs[earlier];
    tileIn(slot) = same;
  }

  void read(size_t array, int64_t number) override {
    Source& source = *graph()[array].source;
    const Tiling& tiling = layout().arrays[array].tiling;
    if (source.file() != nullptr) {
      return stores_.at(array).put(number, mapSlab(array, tiling.tile(number)));
    }
    // A stream is closed as soon as can be, since a job may have thousands.
    const bool isLast = graph()[array].isStream() && plan_.profile.arrays[array].lastRead == now();
    const int64_t end = isLast && plan_.kept.contains(array) ? tiling.count() : number + 1;
    for (; number < end; ++number) {
      const SharedBytes chunk = source.read(tiling.tile(number));
      progress_.addBytesRead(std::ssize(chunk.bytes));
      if (isWanted(array, number)) stores_.at(array).put(number, chunk);
    }
    if (isLast) source.finish();
  }

  void run(size_t id, int64_t number, const Box& outputBox, const Part& part, bool isFirst,
           bool isLast) override {
    const Progress::Part step(progress_, {now(), now() + 1}, {0, plan_.profile.duration});
    NodeBuffers& hands = nodes_[id];
    Node& node = *graph()[id].node;
    if (node.aliasesInput) {
      hands.output = hands.inputs[0].buffer;
    } else {
      if (isLast && id == layout().root) checkEarlierNodes();
      if (isFirst) {
        hands.output = device_.allocate(layout().arrays[id].tiling.tileSamples() * sampleBytes(id));
      }
      node.run(device_, {part,
                         std::span(hands.inputs).first(part.needs.size()),
                         {hands.output, outputBox},
                         isFirst,
                         isLast});
    }
    if (plan_.profile.arrays[id].lastRun == now()) hands.inputs.clear();
    if (!isLast) return;
    const gpu::Buffer finished = std::move(hands.output);
    if (isWanted(id, number)) stores_.at(id).put(number, finished);
  }

  // Before the last slab leaves. A pipe cannot take back a wrong result, but its reader refuses one
  // that ends early.
  void checkEarlierNodes() {
    for (size_t id = 0; id < layout().root; ++id) {
      if (graph()[id].node && layout().arrays[id].way == ArrayLayout::Way::Tiled) {
        graph()[id].node->check(device_);
      }
    }
  }

  const Plan& plan_;
  gpu::Device& device_;
  std::map<size_t, TileStore>& stores_;
  Progress& progress_;
  std::vector<NodeBuffers> nodes_;
  Pool<std::byte> hostBlocks_{allocateHost};
};

}  // namespace

std::vector<std::string> Executor::runPass(const Graph& graph, Findings& findings,
                                           const std::function<void()>& beforeWork) {
  const Plan plan = planner_.next(graph);
  const std::vector<ArrayLayout>& arrays = plan.layout.arrays;
  std::erase_if(stores_, [&](const auto& entry) { return !planner_.stillKeeps(entry.first); });
  for (auto& [id, store] : stores_) {
    if (!planner_.stillHolds(id)) store.moveTo(spill_);
  }
  for (size_t id = 0; id < arrays.size(); ++id) {
    if (arrays[id].way != ArrayLayout::Way::Tiled) continue;
    if (graph[id].source) graph[id].source->expect(plan.profile.arrays[id].reads);
    stores_.erase(id);
    stores_.try_emplace(id, device_, arrays[id].tiling, sizeOf(graph[id].header().type),
                        plan.spilled.contains(id) ? &spill_ : nullptr);
  }
  beforeWork();
  const Progress::Part pass(progress_, {passesDone_, passesDone_ + 1},
                            {0, passesDone_ + std::ssize(graph.passes())});
  ++passesDone_;
  RealRun(graph, plan, device_, stores_, progress_).go(plan.kept);

  std::vector<std::string> notes;
  for (size_t id = 0; id < arrays.size(); ++id) {
    if (!graph[id].node || arrays[id].way != ArrayLayout::Way::Tiled) continue;
    graph[id].node->check(device_);
    std::ranges::copy(graph[id].node->conclude(device_), std::back_inserter(notes));
  }
  if (const Pass& done = graph.passes()[0]; done.record)
    done.record(findings.of(done.scope).emplace_back());
  return notes;
}

}  // namespace gput::engine
