#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/derivation.h"
#include "core/header.h"
#include "core/range.h"
#include "gpu/device.h"

namespace gput {

// Consecutive samples of an array, counted in file order. The buffer starts with the first.
struct Slab {
  gpu::Buffer buffer;
  Range range;

  // The executor keeps a slab below 2^31 samples.
  [[nodiscard]] int32_t count() const { return static_cast<int32_t>(range.size()); }
};

using Slabs = std::span<const Slab>;

// Looks at all of a stage's input before the stage makes anything: a range, a histogram, a count.
class Survey {
 public:
  virtual ~Survey() = default;

  [[nodiscard]] virtual int passesLeft() const = 0;

  // One slab for each input, all over the same range.
  virtual void add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) = 0;
  virtual void endPass() = 0;
};

// One operation on arrays of known shape. Making a stage is cheap and needs no device. Every stage
// is a Map or a Fold; the executor decides what it is given, and when.
class Stage {
 public:
  virtual ~Stage() = default;

  // The samples of an input that this output depends on. They may run past either end of the
  // input, and then wrap round.
  [[nodiscard]] virtual Range needs(size_t /*input*/, Range made) const { return made; }

  // What the stage allocates to make this output from this much of its first input.
  [[nodiscard]] virtual int64_t scratchBytes(Range /*made*/, int64_t /*taken*/) const { return 0; }

  // What it allocates besides, on a GPU alone, to rearrange this much of that input.
  [[nodiscard]] virtual int64_t gpuCopyBytes(int64_t /*taken*/) const { return 0; }

  // About how many nanoseconds one CPU core takes for each sample of the output.
  [[nodiscard]] virtual double effort() const { return 1; }

  // Called once the survey is complete. It may still change `output`, though not its shape.
  virtual void settle() {}

  // Called after the last output, and before any file is given its name.
  virtual void conclude(gpu::Device& /*device*/) {}

  Header output;

  // What it does to each axis and to the values, by which the output's key/values are kept true.
  Derivation derivation;

  // Surprises that the user is told of once the job has succeeded, each with what to type instead.
  std::vector<std::string> notes;

  // Output is asked for in multiples of this many samples.
  int64_t grain = 1;

  // Set when later output may need earlier input.
  bool goesBack = false;

  std::shared_ptr<Survey> survey;
};

// Makes a slab from all the input that it needs.
class Map : public Stage {
 public:
  virtual void apply(gpu::Device& device, Slabs inputs, const Slab& made) = 0;
};

// Makes a slab from input that comes in pieces, in order.
class Fold : public Stage {
 public:
  virtual void start(gpu::Device& device, const Slab& made) = 0;

  // The inputs cover `piece` and, where there are any, `halo` samples on each side.
  virtual void add(gpu::Device& device, Slabs inputs, Range piece, const Slab& made) = 0;

  virtual void finish(gpu::Device& /*device*/, const Slab& /*made*/) {}

  int64_t pieceGrain = 1;
  int64_t halo = 0;

  // Set when each piece has a high fixed cost.
  bool prefersOnePiece = false;
};

// One link of a chain: what a command gives the executor.
class Step {
 public:
  virtual ~Step() = default;

  // The arrays that it takes: files, or "-" for the one that comes down the chain.
  [[nodiscard]] virtual std::vector<std::string> operands() const { return {"-"}; }

  // Throws Error when the arrays do not suit the step.
  [[nodiscard]] virtual std::unique_ptr<Stage> build(std::span<const Header> inputs) const = 0;

  // Set when all the stages that it builds share one survey, which takes in the whole batch.
  [[nodiscard]] virtual Survey* batchSurvey() const { return nullptr; }

  // For a step that prints what it found. Each job ends in one of these two calls.
  virtual void report(const std::string& /*path*/, const Stage& /*stage*/) {}
  virtual void reportFailure(const std::string& /*path*/, const std::string& /*message*/) {}
};

}  // namespace gput
