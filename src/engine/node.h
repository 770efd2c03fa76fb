#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "array/box.h"
#include "array/derivation.h"
#include "gpu/device.h"

namespace gput {

// Smaller tables are not counted as scratch, or they would leave a small budget no room for tiles.
inline constexpr int64_t kNegligibleTable = kMiB;

// A box of an array, on the device. The buffer starts with its first sample.
struct Tile {
  gpu::Buffer buffer;
  Box box;

  // The plan keeps a tile below 2^31 samples.
  [[nodiscard]] int32_t count() const { return static_cast<int32_t>(box.count()); }
};

// A box of one input. It may run past the ends of an axis, and then wraps round.
struct Need {
  size_t input;
  Box box;
};

// One step in making a tile.
struct Part {
  std::vector<Need> needs;

  // For the node's own use: which share of the work this is, and in which stage of it.
  Box share;
  int32_t stage = 0;
};

struct Parts {
  int64_t count = 1;
  std::function<Part(int64_t number)> at;
};

// Samples of input for one part: what suits the device and the input's tiles, and what fits.
struct PartSize {
  int64_t preferred = kMaxSamples;
  int64_t most = kMaxSamples;
};

struct Work {
  const Part& part;
  std::span<const Tile> inputs;  // one for each need
  const Tile& output;
  bool isFirst;
  bool isLast;
};

// Which tiles suit a node.
struct TilePreferences {
  // While memory allows, tiles are slabs that leave the axes before this one uncut.
  size_t slabAxis = 0;

  // Never cut.
  std::vector<size_t> wholeAxes;

  // Set to make slabs alone, first to last, so that each input is done with before the next.
  bool isInOrder = false;

  // Set when it can pick what it needs out of a larger box, which saves gathering that first.
  bool takesMore = false;

  // For a reduction: set when later passes must take parts as large as its own, and so need room
  // beside them.
  bool settlesParts = false;
};

// Makes an array from others, a tile at a time. Building one is cheap and needs no device.
class Node {
 public:
  virtual ~Node() = default;

  // The box of each input that a box of the output depends on.
  [[nodiscard]] virtual std::vector<Box> needs(const Box& outputBox) const { return {outputBox}; }

  // For a node that takes what it needs a little at a time. The parts are run in order.
  [[nodiscard]] virtual Parts parts(const Box& outputBox, PartSize size) const;

  // The bytes of each buffer that it allocates for a part.
  [[nodiscard]] virtual std::vector<int64_t> scratch(const Box& /*outputBox*/, const Part& /*part*/,
                                                     const gpu::Traits& /*traits*/) const {
    return {};
  }

  // About how many nanoseconds one CPU core takes to make a box, for each of its samples.
  [[nodiscard]] virtual double effort(const Box& /*outputBox*/) const { return 1; }

  virtual void run(gpu::Device& device, const Work& work) = 0;

  // Throws Error when the tiles so far show that the result is wrong.
  virtual void check(gpu::Device& /*device*/) {}

  // After its last tile. Returns surprises that the user should be told of.
  virtual std::vector<std::string> conclude(gpu::Device& /*device*/) { return {}; }

  Header output;

  // What it does to each axis and to the values, by which the output's key/values are kept true.
  Derivation derivation;

  TilePreferences tilePreferences;

  // Set when each tile is its one need under another name. The node is then never run.
  bool aliasesInput = false;

  // Set when the output, in file order, has the bytes of its one input.
  bool keepsBytes = false;
};

// Takes in arrays of one shape, slab by slab in file order, and makes none.
class Sweep : public Node {
 public:
  explicit Sweep(const Header& input, size_t inputCount = 1);

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override;

 private:
  Box whole_;
  size_t inputCount_;
};

template <class Value>
class Reduction : public Sweep {
 public:
  using Sweep::Sweep;

  // Of the samples so far.
  virtual Value value() = 0;
};

// Each part is a slab of `box`, from each of the first `inputCount` inputs.
Parts slabsOf(const Box& box, int64_t samples, size_t wholeAxes, size_t inputCount = 1);

}  // namespace gput
