#include "engine/executor.h"

#include "base/error.h"
#include "base/host_memory.h"
#include "base/pool.h"
#include "engine/walk.h"

namespace gput::engine {
namespace {

using Way = ArrayLayout::Way;

class PassRun : public Walk {
 public:
  PassRun(const Pass& pass, const Plan& plan, gpu::Device& device,
          const std::shared_ptr<Spill>& spill, Progress& progress)
      : Walk(pass, plan.layout),
        plan_(plan),
        device_(device),
        spill_(*spill),
        progress_(progress),
        stores_(pass.size()),
        nodes_(pass.size()) {
    for (size_t id = 0; id < pass.size(); ++id) {
      const ArrayLayout& own = plan.layout.arrays[id];
      const Vertex& array = *pass[id].array;
      stores_[id] = array.stored;
      if (own.way == Way::Unused || own.way == Way::Stored) continue;
      if (array.source) array.source->expect(plan.profile.arrays[id].reads);
      if (array.node) nodes_[id].node = array.copyNode();
      stores_[id] = std::make_shared<TileStore>(device, own.tiling, sampleBytes(id),
                                                plan.spilled.contains(id) ? spill : nullptr);
    }
  }

  [[nodiscard]] const std::shared_ptr<TileStore>& storeOf(size_t id) const { return stores_[id]; }

  void checkNodes() {
    for (const NodeBuffers& each : nodes_) {
      if (each.node) each.node->check(device_);
    }
  }

 private:
  // This pass's copy of a node, and the buffers of its current part.
  struct NodeBuffers {
    std::shared_ptr<Node> node;
    std::vector<Tile> inputs;
    gpu::Buffer output;

    // Host memory in which a requested box is being assembled.
    std::shared_ptr<std::byte> gathered;
  };

  [[nodiscard]] int64_t sampleBytes(size_t array) const {
    return sizeOf(pass()[array].header().type);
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

  // For a mapped file the box must be a slab.
  [[nodiscard]] SharedBytes samplesOf(size_t array, const Box& box) const {
    Source& source = *pass()[array].source;
    if (source.file() == nullptr) return source.read(box);
    const int64_t start = Box::whole(source.header()).offsetOf(box);
    return inContext(source.name(), [&] {
      return source.file()->map(start * sampleBytes(array), box.count() * sampleBytes(array));
    });
  }

  void ask(Slot slot, const BoxRequest& request) override {
    const size_t id = request.array;
    const Box& box = request.box;
    Tile& tile = tileIn(slot) = {nullptr, box};
    if (layout().arrays[id].way != Way::Direct) return;
    const Source& source = *pass()[id].source;
    const Box whole = Box::whole(source.header());
    progress_.addBytesRead(box.count() * sampleBytes(id));
    if (whole.contains(box) && (source.file() == nullptr || box.isSlabOf(whole))) {
      tile.buffer = device_.upload(samplesOf(id, box));
      return;
    }
    for (const Piece& piece : piecesOf(box, whole)) {
      if (source.file() == nullptr) {
        readBox(MappedBytes(samplesOf(id, piece.box)), 0, piece.box, piece, sampleBytes(id),
                hostFor(slot));
        continue;
      }
      const Timed timed("read");
      inContext(source.name(),
                [&] { readBox(*source.file(), 0, whole, piece, sampleBytes(id), hostFor(slot)); });
    }
  }

  void take(Slot slot, const BoxRequest& request, int64_t number, const Piece& piece) override {
    TileStore& store = *stores_[request.array];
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
    Source& source = *pass()[array].source;
    const Tiling& tiling = layout().arrays[array].tiling;
    // A stream is closed as early as possible, since a job may have thousands.
    const bool isLast =
        pass()[array].has(Source::Access::Stream) && plan_.profile.arrays[array].lastRead == now();
    const int64_t end = isLast && plan_.kept.contains(array) ? tiling.count() : number + 1;
    for (; number < end; ++number) {
      const SharedBytes chunk = samplesOf(array, tiling.tile(number));
      progress_.addBytesRead(std::ssize(chunk.bytes));
      if (isWanted(array, number)) stores_[array]->put(number, chunk);
    }
    if (isLast) source.finish();
  }

  void run(size_t id, int64_t number, const Box& outputBox, const Part& part, bool isFirst,
           bool isLast) override {
    const Progress::Part step(progress_, {now(), now() + 1}, {0, plan_.profile.duration});
    NodeBuffers& buffers = nodes_[id];
    Node& node = *buffers.node;
    if (node.aliasesInput) {
      buffers.output = buffers.inputs[0].buffer;
    } else {
      // A pipe cannot take back a wrong result, but its reader refuses one that ends early. So the
      // check comes before the last slab is written.
      if (isLast && id == pass().root() && !pass().storesRoot()) checkNodes();
      if (isFirst) {
        buffers.output =
            device_.allocate(layout().arrays[id].tiling.tileSamples() * sampleBytes(id));
      }
      node.run(device_, {part,
                         std::span(buffers.inputs).first(part.needs.size()),
                         {buffers.output, outputBox},
                         isFirst,
                         isLast,
                         spill_.opener()});
    }
    if (plan_.profile.arrays[id].lastRun == now()) buffers.inputs.clear();
    if (!isLast) return;
    const gpu::Buffer finished = std::move(buffers.output);
    if (isWanted(id, number)) stores_[id]->put(number, finished);
  }

  const Plan& plan_;
  gpu::Device& device_;
  const Spill& spill_;
  Progress& progress_;
  std::vector<std::shared_ptr<TileStore>> stores_;
  std::vector<NodeBuffers> nodes_;
  Pool<std::byte> hostBlocks_{allocateHost};
};

}  // namespace

Executor::~Executor() {
  for (const auto& weak : stored_) {
    if (const Array array = weak.lock()) array->stored.reset();
  }
}

void Executor::run(const Pass& pass, gpu::Device& device) {
  std::erase_if(stored_, [](const auto& array) { return array.expired(); });
  const std::vector<Array> stored(stored_.begin(), stored_.end());
  int64_t heldBytes = 0;
  for (const Array& array : stored) {
    if (device_ != &device) array->stored->moveTo(device);
    if (!array->stored->isSpilled()) heldBytes += array->header().byteCount();
  }
  device_ = &device;
  TileLimits limits{device.traits()};
  limits.suitableBytes = tileBytes_.value_or(limits.suitableBytes);
  const Plan plan = planner_.plan(pass, limits, heldBytes);
  for (const Array& array : stored) {
    if (plan.spillsHeld) array->stored->moveTo(spill_);
  }
  pass.beginWork();

  // The number of passes is not known in advance, so the bar allows for one more.
  const Range step{passesDone_, passesDone_ + 1};
  const int64_t passes = ++passesDone_ + (pass.expectsMore() ? 1 : 0);
  const Progress::Part part(progress_, pass.progress.value_or(step),
                            {0, pass.progress ? kWholeProgress : passes});
  PassRun run(pass, plan, device, spill_, progress_);
  run.go(plan.kept);
  run.checkNodes();
  for (const size_t id : plan.kept) {
    const Array& array = pass[id].array;
    array->stored = run.storeOf(id);
    array->node = nullptr;
    array->copyNode = nullptr;
    array->inputs.clear();
    stored_.push_back(array);
  }
}

void Executor::finish() {
  if (device_ == nullptr) return;
  planner_.refuseIfOverBudget(device_->traits());
  device_->finish();
}

}  // namespace gput::engine
