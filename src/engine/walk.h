#pragma once

#include <vector>

#include "engine/box_copy.h"
#include "engine/pass_layout.h"

namespace gput::engine {

// A box of an array that a node is to be given. `array` is an index in the pass.
struct BoxRequest {
  size_t array;
  Box box;

  bool operator==(const BoxRequest&) const = default;
};

// The order of work in one pass. Each part of the root requests boxes of its inputs; that computes
// the tiles that they touch, whose parts request boxes in turn. The planner takes this walk to
// count memory and the executor takes it to run kernels, so the two cannot disagree.
class Walk {
 public:
  Walk(const Pass& pass, const PassLayout& layout);
  virtual ~Walk() = default;

  // Walks the root, and then any tile of the arrays in `complete` that the root did not need.
  void go(const std::set<size_t>& complete);

 protected:
  // A node's input for one need of the current part.
  struct Slot {
    size_t node;
    size_t number;
  };

  // A request begins with `ask` and ends with `arrive`. Unless the array is read directly, `take`
  // is called between them for each tile that the request touches.
  virtual void ask(Slot slot, const BoxRequest& request) = 0;
  virtual void take(Slot slot, const BoxRequest& request, int64_t tile, const Piece& piece) = 0;
  virtual void arrive(Slot /*slot*/, const BoxRequest& /*request*/) {}

  // Called instead of those three when an earlier slot of the node has the same request.
  virtual void share(Slot /*slot*/, size_t /*earlier*/) {}

  // Reads one tile of a source, or runs one part of a tile of a node.
  virtual void read(size_t source, int64_t tile) = 0;
  virtual void run(size_t node, int64_t tile, const Box& outputBox, const Part& part, bool isFirst,
                   bool isLast) = 0;

  // The walk's clock, which counts the calls of take, read and run.
  [[nodiscard]] int64_t now() const { return clock_; }

  [[nodiscard]] const Pass& pass() const { return pass_; }
  [[nodiscard]] const PassLayout& layout() const { return layout_; }

 private:
  struct State {
    std::vector<bool> isDone;
    int64_t firstPending = 0;
    std::vector<BoxRequest> lastRequests;
  };

  void require(size_t array, int64_t tile);
  void compute(size_t node, int64_t tile);
  void fetch(Slot slot, const BoxRequest& request);

  const Pass& pass_;
  const PassLayout& layout_;
  std::vector<State> arrays_;
  int64_t clock_ = 0;
};

}  // namespace gput::engine
