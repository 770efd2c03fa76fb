#pragma once

#include <any>
#include <deque>
#include <memory>
#include <ranges>
#include <vector>

#include "array/keys/keys.h"
#include "engine/node.h"
#include "engine/source.h"

namespace gput {

// An array of a graph: a source, or what a node makes from earlier arrays.
struct Vertex {
  size_t id;
  std::shared_ptr<Source> source;
  std::shared_ptr<Node> node;
  std::vector<size_t> inputs;

  // Of the file that it was first read from.
  std::string name;

  [[nodiscard]] const Header& header() const { return source ? source->header() : node->output; }
  [[nodiscard]] bool isStream() const {
    return source && source->access() == Source::Access::Stream;
  }
};

// Valid while its graph lives.
using Array = std::shared_ptr<const Vertex>;

// Which arrays a reduction takes in: this job's, or those at the same place in every job of a
// batch.
enum class Scope { Job, Batch };

// The values of the reductions that have run, in the order in which a graph asks for them.
struct Findings {
  std::vector<std::any> ofJob;
  std::vector<std::any> ofBatch;

  std::vector<std::any>& of(Scope scope) { return scope == Scope::Job ? ofJob : ofBatch; }
};

// A sweep that has yet to run.
struct Pass {
  size_t root;
  Scope scope = Scope::Job;

  // Afterwards, adds its value to what is known. Unset when it has none.
  std::function<void(std::any& known)> record;

  // Set when it drains an array.
  std::function<void(gpu::Download)> take;
};

// The arrays of a job, each after those it is made from. Building it checks every header.
//
// A job builds its graph anew after each reduction, whose value may settle the constants, type or
// shape of any later node. The arrays before the reduction keep their ids.
class Graph {
 public:
  explicit Graph(Findings findings = {}) : unasked_(std::move(findings)) {}

  Array add(std::shared_ptr<Source> source);
  Array add(std::shared_ptr<Node> node, std::span<const Array> inputs);
  Array add(std::shared_ptr<Node> node, Array input) { return add(std::move(node), {&input, 1}); }

  // An array that the host has made from what it found in `origin`.
  Array addMade(Header header, std::vector<std::byte> samples, Array origin);

  // Until it has run, the value is that of no samples. For a batch, it needs a `merge`.
  template <class Reducer>
  auto reduce(std::shared_ptr<Reducer> reduction, std::span<const Array> inputs,
              Scope scope = Scope::Job) {
    using Value = decltype(reduction->value());
    const size_t root = add(reduction, inputs)->id;
    if (std::any known = takeFinding(scope); known.has_value()) {
      return std::any_cast<Value>(std::move(known));
    }
    passes_.push_back({root, scope, [reduction](std::any& known) {
                         Value found = reduction->value();
                         if constexpr (requires { found.merge(found); }) {
                           if (known.has_value()) found.merge(std::any_cast<Value&>(known));
                         }
                         known = std::move(found);
                       }});
    return reduction->value();
  }

  // Adds a pass that hands an array over in file order.
  void drain(Array result, std::function<void(gpu::Download)> take);

  // Has the plan keep an array, or the stream that it comes from, for passes that are not known
  // yet. Some reduction must be waiting.
  void keepForLater(Array array) {
    drain(array, nullptr);
    hasUnknownPasses_ = true;
  }
  [[nodiscard]] bool hasUnknownPasses() const { return hasUnknownPasses_; }

  // A guess that the user is told of once the job has succeeded, with what to type instead.
  void note(std::string text) { notes_.push_back(std::move(text)); }

  // For key/values that were lost on the way to a source.
  void noteDropped(DroppedKeys keys) { droppedKeys_.merge(keys); }

  // How often nodes take the array.
  [[nodiscard]] int64_t usesOf(size_t id) const;

  [[nodiscard]] const Vertex& operator[](size_t id) const { return *vertices_[id]; }
  [[nodiscard]] Array at(size_t id) const { return vertices_[id]; }
  [[nodiscard]] auto vertices() const {
    return std::views::iota(size_t{0}, vertices_.size()) |
           std::views::transform([this](size_t id) -> const Vertex& { return *vertices_[id]; });
  }
  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  [[nodiscard]] bool awaitsBatch() const {
    return std::ranges::count(passes_, Scope::Batch, &Pass::scope) > 0;
  }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const DroppedKeys& droppedKeys() const { return droppedKeys_; }

 private:
  std::any takeFinding(Scope scope);

  Findings unasked_;
  std::deque<std::shared_ptr<Vertex>> vertices_;
  std::vector<Pass> passes_;
  bool hasUnknownPasses_ = false;
  std::vector<std::string> notes_;
  DroppedKeys droppedKeys_;
};

}  // namespace gput
