#include "engine/walk.h"

namespace gput::engine {

Walk::Walk(const Graph& graph, const PassLayout& layout)
    : graph_(graph), layout_(layout), arrays_(layout.arrays.size()) {
  for (size_t id = 0; id < arrays_.size(); ++id) {
    const ArrayLayout& supply = layout.arrays[id];
    if (supply.way == ArrayLayout::Way::Tiled) arrays_[id].isMade.resize(supply.tiling.count());
  }
}

void Walk::go(const std::set<size_t>& complete) {
  make(layout_.root, 0);
  for (const size_t array : complete) {
    // The executor reads a stream to its end, once the last chunk that the walk wants has come.
    const int64_t tiles = graph_[array].isStream() ? 1 : std::ssize(arrays_[array].isMade);
    for (int64_t tile = 0; tile < tiles; ++tile) require(array, tile);
  }
}

void Walk::require(size_t array, int64_t tile) {
  State& state = arrays_[array];
  const Vertex& vertex = graph_[array];
  const bool isInOrder = vertex.node ? vertex.node->tilePreferences.isInOrder : vertex.isStream();
  if (state.isMade.empty() || state.isMade[tile]) return;
  for (int64_t next = isInOrder ? state.firstUnmade : tile; next <= tile; ++next) {
    state.isMade[next] = true;
    if (vertex.node) {
      make(array, next);
    } else {
      read(array, next);
      ++clock_;
    }
  }
  state.firstUnmade = tile + 1;
}

void Walk::make(size_t node, int64_t tile) {
  const ArrayLayout& supply = layout_.arrays[node];
  const Box outputBox = supply.tiling.tile(tile);
  const Parts parts = graph_[node].node->parts(outputBox, supply.partSize);
  std::vector<BoxRequest>& requests = arrays_[node].lastRequests;
  for (int64_t number = 0; number < parts.count; ++number) {
    const Part part = parts.at(number);
    requests.resize(part.needs.size());
    for (size_t slot = 0; slot < requests.size(); ++slot) {
      const Need& need = part.needs[slot];
      BoxRequest request{graph_[node].inputs[need.input], requestFor(graph_, layout_, node, need)};
      // The node still has what it was given last.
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
  if (const ArrayLayout& supply = layout_.arrays[request.array];
      supply.way != ArrayLayout::Way::Direct) {
    for (const Piece& piece : piecesOf(request.box, Box::whole(graph_[request.array].header()))) {
      supply.tiling.forEachTouching(piece.box, [&](int64_t tile) {
        require(request.array, tile);
        take(slot, request, tile, piece);
        ++clock_;
      });
    }
  }
  arrive(slot, request);
}

}  // namespace gput::engine
