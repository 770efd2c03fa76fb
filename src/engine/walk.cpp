#include "engine/walk.h"

namespace gput::engine {

Walk::Walk(const Pass& pass, const PassLayout& layout)
    : pass_(pass), layout_(layout), arrays_(layout.arrays.size()) {
  for (size_t id = 0; id < arrays_.size(); ++id) {
    const ArrayLayout& own = layout.arrays[id];
    if (own.way == ArrayLayout::Way::Tiled) arrays_[id].isDone.resize(own.tiling.count());
  }
}

void Walk::go(const std::set<size_t>& complete) {
  require(pass_.root(), 0);
  for (const size_t array : complete) {
    // The executor reads a stream to its end, once the last chunk that the walk wants has come.
    const int64_t tiles =
        pass_[array].has(Source::Access::Stream) ? 1 : std::ssize(arrays_[array].isDone);
    for (int64_t tile = 0; tile < tiles; ++tile) require(array, tile);
  }
}

void Walk::require(size_t array, int64_t tile) {
  State& state = arrays_[array];
  const Pass::Entry& entry = pass_[array];
  const bool isInOrder = entry.node != nullptr ? entry.node->tilePreferences.isInOrder
                                               : entry.has(Source::Access::Stream);
  if (state.isDone.empty() || state.isDone[tile]) return;
  for (int64_t next = isInOrder ? state.firstPending : tile; next <= tile; ++next) {
    state.isDone[next] = true;
    if (entry.node != nullptr) {
      compute(array, next);
    } else {
      read(array, next);
      ++clock_;
    }
  }
  state.firstPending = tile + 1;
}

void Walk::compute(size_t node, int64_t tile) {
  const ArrayLayout& own = layout_.arrays[node];
  const Box outputBox = own.tiling.tile(tile);
  const Parts parts = pass_[node].node->parts(outputBox, own.partSize);
  std::vector<BoxRequest>& requests = arrays_[node].lastRequests;
  for (int64_t number = 0; number < parts.count; ++number) {
    const Part part = parts.at(number);
    requests.resize(part.needs.size());
    for (size_t slot = 0; slot < requests.size(); ++slot) {
      const Need& need = part.needs[slot];
      BoxRequest request{pass_[node].inputs[need.input], requestFor(pass_, layout_, node, need)};
      // The node still has this box from its last part.
      if (request == requests[slot]) continue;
      requests[slot] = std::move(request);
      const size_t earlier = std::ranges::find(requests, requests[slot]) - requests.begin();
      earlier < slot ? share({node, slot}, earlier) : fetch({node, slot}, requests[slot]);
    }
    run(node, tile, outputBox, part, number == 0, number + 1 == parts.count);
    ++clock_;
  }
}

void Walk::fetch(Slot slot, const BoxRequest& request) {
  ask(slot, request);
  if (const ArrayLayout& own = layout_.arrays[request.array]; own.way != ArrayLayout::Way::Direct) {
    for (const Piece& piece : piecesOf(request.box, Box::whole(pass_[request.array].header()))) {
      own.tiling.forEachTouching(piece.box, [&](int64_t tile) {
        require(request.array, tile);
        take(slot, request, tile, piece);
        ++clock_;
      });
    }
  }
  arrive(slot, request);
}

}  // namespace gput::engine
