#pragma once

#include <vector>

#include "engine/box_copy.h"
#include "engine/pass_layout.h"

namespace gput::engine {

// A box of an array, as a node is given it.
struct BoxRequest {
  size_t array;
  Box box;

  bool operator==(const BoxRequest&) const = default;
};

// The order of one pass. Each part of the root asks for its inputs, which makes the tiles that they
// touch, whose parts ask in their turn. The plan takes this walk to count what the executor then
// does on the same walk, so the two cannot disagree.
class Walk {
 public:
  Walk(const Graph& graph, const PassLayout& layout);
  virtual ~Walk() = default;

  // Afterwards every tile of the arrays in `complete` has been made.
  void go(const std::set<size_t>& complete);

 protected:
  // One of the tiles that a node is given for a part.
  struct Slot {
    size_t node;
    size_t number;
  };

  // A new request begins with `ask` and ends with `arrive`. Unless it is read directly, `take`
  // comes between them for each tile that it touches.
  virtual void ask(Slot slot, const BoxRequest& request) = 0;
  virtual void take(Slot slot, const BoxRequest& request, int64_t tile, const Piece& piece) = 0;
  virtual void arrive(Slot /*slot*/, const BoxRequest& /*request*/) {}

  // The request is that of an earlier slot.
  virtual void share(Slot /*slot*/, size_t /*earlier*/) {}

  virtual void read(size_t source, int64_t tile) = 0;
  virtual void run(size_t node, int64_t tile, const Box& outputBox, const Part& part, bool isFirst,
                   bool isLast) = 0;

  // Counts the calls of take, read and run.
  [[nodiscard]] int64_t now() const { return clock_; }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const PassLayout& layout() const { return layout_; }

 private:
  struct State {
    std::vector<bool> isMade;
    int64_t firstUnmade = 0;
    std::vector<BoxRequest> lastRequests;
  };

  void require(size_t array, int64_t tile);
  void make(size_t node, int64_t tile);
  void fetch(Slot slot, const BoxRequest& request);

  const Graph& graph_;
  const PassLayout& layout_;
  std::vector<State> arrays_;
  int64_t clock_ = 0;
};

}  // namespace gput::engine
