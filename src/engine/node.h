#pragma once

#include <functional>
#include <span>
#include <vector>

#include "array/box.h"
#include "array/derivation.h"
#include "base/mapped_file.h"
#include "gpu/device.h"

namespace gput {

// A lookup table below this many bytes is not counted against --memory; counting it would leave a
// small budget no room for tiles.
inline constexpr int64_t kNegligibleTable = kMiB;

// A box of an array in a device buffer, which holds exactly its samples in file order.
struct Tile {
  gpu::Buffer buffer;
  Box box;

  // The planner keeps every tile below 2^31 samples.
  [[nodiscard]] int32_t count() const { return static_cast<int32_t>(box.count()); }
};

// A box that a node reads from one of its inputs. Beyond the ends of an axis it wraps around.
struct Need {
  size_t input;
  Box box;
};

// One call of Node::run. Most nodes compute a tile in one part. A node whose input may not fit in
// memory, such as a projection, takes one part for each slab of that input.
struct Part {
  std::vector<Need> needs;

  // The engine ignores these two. They tell the node which box and which stage this part covers.
  Box share;
  int32_t stage = 0;
};

// The parts of one tile, generated on demand because there may be very many.
struct Parts {
  int64_t count = 1;
  std::function<Part(int64_t number)> at;
};

// How many input samples one part should take: the fastest size, and the largest that fits.
struct PartSize {
  int64_t preferred = kMaxSamples;
  int64_t most = kMaxSamples;
};

// The arguments of Node::run.
struct Work {
  const Part& part;
  std::span<const Tile> inputs;  // one for each of the part's needs
  const Tile& output;
  bool isFirst;  // true for the tile's first part
  bool isLast;

  // Opens a temporary file, for a node whose own state may exceed the memory that it was given.
  const SpillOpener& openSpillFile;
};

// A node's constraints on how the planner cuts its output into tiles. A slab is a box whose samples
// are consecutive in file order.
struct TilePreferences {
  // If memory allows, tiles are slabs that span all axes below this one.
  size_t slabAxis = 0;

  // Axes that every tile must span.
  std::vector<size_t> wholeAxes;

  // If set, the tiles are exactly the blocks of this size, counted from the array's corner.
  std::vector<int64_t> blockSizes;

  // True if the tiles must be slabs, computed first to last.
  bool isInOrder = false;

  // True if the node is so slow that slabs, which need no reordering, deserve no preference.
  bool outweighsReordering = false;

  // True if run() accepts an input tile larger than the box that it needs, which saves a copy.
  bool takesMore = false;

  // True for a reduction whose part size a later pass must reuse. The planner leaves room for that.
  bool fixesPartSize = false;
};

// An operation that computes one array from others, a tile at a time. The constructor checks
// headers and sets the members below, and uses no device. Each pass runs a fresh copy of the node,
// so run() may keep buffers and other state in members.
class Node {
 public:
  virtual ~Node() = default;

  // For each input, the box that a box of the output depends on. By default, the same box.
  [[nodiscard]] virtual std::vector<Box> needs(const Box& outputBox) const { return {outputBox}; }

  // Override this instead of needs() to read the inputs in several parts, which are run in order.
  [[nodiscard]] virtual Parts parts(const Box& outputBox, PartSize size) const;

  // The size in bytes of each temporary buffer that run() allocates for a part.
  [[nodiscard]] virtual std::vector<int64_t> scratch(const Box& /*outputBox*/, const Part& /*part*/,
                                                     const gpu::Traits& /*traits*/) const {
    return {};
  }

  // Rough nanoseconds of one CPU core for each sample of the box. It guides the choice of tiles and
  // of the device.
  [[nodiscard]] virtual double effort(const Box& /*outputBox*/) const { return 1; }

  // Launches the kernels for one part.
  virtual void run(gpu::Device& device, const Work& work) = 0;

  // Throws Error if the tiles so far show that the result is wrong, as after an overflow. It is
  // called before the last slab is written.
  virtual void check(gpu::Device& /*device*/) {}

  Header output;

  // What the node does to each axis and to the values. Key/values are revised to match.
  Derivation derivation;

  TilePreferences tilePreferences;

  // True if the output aliases the input's buffer; run() is then not called.
  bool aliasesInput = false;

  // True if the output, in file order, has the same bytes as the one input.
  bool keepsBytes = false;
};

// A node that reads inputs of one shape, slab by slab in file order, and has no output array. A
// reduction is a Sweep with a member value(), which Graph::evaluate calls after the last slab.
class Sweep : public Node {
 public:
  explicit Sweep(const Header& input, size_t inputCount = 1);

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override;

 private:
  Box whole_;
  size_t inputCount_;
};

// Cuts `box` into slabs of at most `samples` that span the first `wholeAxes` axes. Each part reads
// one slab from each of the first `inputCount` inputs.
Parts slabsOf(const Box& box, int64_t samples, size_t wholeAxes, size_t inputCount = 1);

}  // namespace gput
