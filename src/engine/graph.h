#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "array/keys/keys.h"
#include "engine/node.h"
#include "engine/source.h"

namespace gput {

namespace engine {
class Pass;
class TileStore;
}  // namespace engine

struct Vertex;

// A handle to an array. It describes how to compute the samples; they are computed only when a pass
// needs them. Whatever the array holds is freed with its last handle.
using Array = std::shared_ptr<const Vertex>;

// What an Array points to: a source, a node with its inputs, or samples that a pass has stored.
struct Vertex {
  Header ownHeader;
  std::string name;  // of the file that the samples first came from, for messages
  int64_t number;    // in order of creation, so inputs have lower numbers
  std::shared_ptr<Source> source;

  // A pass runs a fresh copy of the node. Storing the array clears node, copyNode and inputs.
  mutable std::shared_ptr<const Node> node;
  mutable std::function<std::shared_ptr<Node>()> copyNode;
  mutable std::vector<Array> inputs;

  // Not null once a pass has stored the samples, on the device or in a temporary file.
  mutable std::shared_ptr<engine::TileStore> stored;

  // True once a node has taken this array as an input.
  mutable bool isUsed = false;

  // True once a node has inlined this array's computation, and so reads its inputs directly.
  mutable bool isInlined = false;

  [[nodiscard]] const Header& header() const { return ownHeader; }
};

// Which arrays a reduction covers: this job's, or the corresponding ones of every job in the batch.
enum class Scope { Job, Batch };

// Thrown in a dry run, by the first call that would have to compute samples.
struct SamplesNeeded {};

// Thrown to stop a job that has computed its share of a reduction over the batch.
struct BatchShare {
  std::function<void(std::any& total)> addTo;
};

// The results of a batch's reductions so far, in the order in which each job asks for them.
struct BatchTotals {
  std::vector<std::any> values;

  // What a further one does: if true it throws BatchShare, and if false it covers only this job.
  bool isCollecting = false;
};

inline constexpr int64_t kWholeProgress = 1'000'000;

// The arrays of one job. Adding a node checks headers and computes nothing. `evaluate`, `persist`
// and the two drains each run one pass over the samples, before they return.
class Graph {
 public:
  using PassRunner = std::function<void(const engine::Pass&)>;

  // Without a runner this is a dry run: headers are checked, and a pass throws SamplesNeeded.
  explicit Graph(PassRunner run = {}, BatchTotals batch = {})
      : run_(std::move(run)), batch_(std::move(batch)) {}

  Array add(const std::shared_ptr<Source>& source);

  // The output's key/values are revised from those of `model`, which defaults to the first input.
  template <std::derived_from<Node> Kind>
  Array add(const std::shared_ptr<Kind>& node, std::span<const Array> inputs, Array model = {}) {
    return addNode(
        node, [node] { return std::make_shared<Kind>(*node); }, inputs, model);
  }
  template <std::derived_from<Node> Kind>
  Array add(const std::shared_ptr<Kind>& node, Array input) {
    return add(node, {&input, 1});
  }

  // Adds samples that the host has computed. `name` is what messages show.
  Array addSamples(Header header, std::vector<std::byte> samples, std::string name);

  // Runs a reduction over the inputs, and returns its value().
  template <std::derived_from<Node> Reduction>
  auto evaluate(Reduction reduction, std::span<const Array> inputs) {
    runRoot(reduction, inputs, {});
    return reduction.value();
  }

  // The same over a scope. The value needs a member merge(other).
  template <std::derived_from<Node> Reduction>
  auto evaluate(Reduction reduction, std::span<const Array> inputs, Scope scope) {
    using Value = decltype(reduction.value());
    if (scope == Scope::Batch && batchValuesTaken_ < batch_.values.size()) {
      return std::any_cast<Value>(batch_.values[batchValuesTaken_++]);
    }
    Value value = evaluate(std::move(reduction), inputs);
    if (scope == Scope::Job || !batch_.isCollecting) return value;
    throw BatchShare{[value](std::any& total) {
      total.has_value() ? std::any_cast<Value&>(total).merge(value) : void(total = value);
    }};
  }

  // Computes the array and stores it while a handle to it lives: on the device if it fits, else in
  // a temporary file. Its inputs are released, so `x = persist(step(x))` can loop without growing.
  Array persist(Array array);

  // Hands the samples to `take`, slab by slab in file order. `beforeWork` is called first, once the
  // pass is known to fit in memory.
  void drain(Array array, std::function<void(gpu::Download)> take,
             const std::function<void()>& beforeWork = {});

  // Hands over each of `regions` in turn, in boxes of whole `chunks`. Those come in file order.
  using BoxReceiver = std::function<void(const Box&, const gpu::Download&)>;
  void drainBoxes(Array array, std::vector<Box> regions, Tiling chunks, BoxReceiver take);

  // Rough nanoseconds of one core for such a pass. Infinite if it reads a stream, and so could not
  // be followed by another.
  static double repeatableWork(const Array& array, std::vector<Box> regions);

  // Says that the array will be read again after the next pass. A pass that computes it then stores
  // it if it fits in memory, and otherwise stores any stream that it comes from, on disk if need
  // be. A command's inputs are retained already, so this is needed only for speed, or after
  // retainOnly.
  void retain(const Array& array) { retained_.push_back(array); }

  // Says that no other array will be read again after the next pass, so no stream need be kept.
  void retainOnly(std::span<const Array> arrays) { retained_.assign(arrays.begin(), arrays.end()); }

  // For an operation of many passes: the next one takes the progress bar across this range, out of
  // kWholeProgress, and later ones leave it there. Without a range, each pass counts alike again.
  void setProgress(std::optional<Range> range) { progress_ = range; }

  // Throws SamplesNeeded in a dry run. Call it before work on samples that is not a pass.
  void requireSamples() const;

  // Lets a dry run go on past an operation that needs samples only to choose its constants: call it
  // on catching SamplesNeeded. Returns an array like `input` but of `type`, which cannot be
  // computed.
  Array addHeaderOnly(Array input, SampleType type);

  // Turns a dry run into the real one and returns true, unless the graph has a header-only array.
  bool endDryRun(PassRunner run);

  // Records a guess that was made, with what to type instead. It is shown if the job succeeds.
  void note(std::string text) { notes_.push_back(std::move(text)); }
  void noteDropped(DroppedKeys keys) { droppedKeys_.merge(keys); }

  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const DroppedKeys& droppedKeys() const { return droppedKeys_; }

  // The number of samples in all the sources so far.
  [[nodiscard]] int64_t sourceSamples() const { return sourceSamples_; }

 private:
  Array addNode(const std::shared_ptr<Node>& node, std::function<std::shared_ptr<Node>()> copy,
                std::span<const Array> inputs, Array model);
  void runRoot(Node& root, std::span<const Array> inputs, const std::function<void()>& beforeWork);
  void runPass(engine::Pass pass);
  std::vector<Array> liveRetained();

  PassRunner run_;
  BatchTotals batch_;
  size_t batchValuesTaken_ = 0;
  int64_t arrayCount_ = 0;
  int64_t sourceSamples_ = 0;
  bool hasHeaderOnly_ = false;
  std::optional<Range> progress_;
  std::vector<std::weak_ptr<const Vertex>> retained_;
  std::vector<std::string> notes_;
  DroppedKeys droppedKeys_;
};

}  // namespace gput
