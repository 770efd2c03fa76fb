#pragma once

#include "engine/graph.h"

namespace gput::engine {

// One run over the samples, which computes one root array. It lists the arrays that the root and
// the retained arrays depend on, inputs first. The rest of the engine knows them by their index.
class Pass {
 public:
  enum class Goal {
    Consume,  // the root is a reduction or a Sink, whose output is not wanted
    Store,    // the root's samples are stored
  };

  // An array that is stored already has neither a source nor a node here.
  struct Entry {
    Array array;
    Source* source;
    const Node* node;
    std::vector<size_t> inputs;
    bool isRetained;

    [[nodiscard]] const Header& header() const { return array->header(); }
    [[nodiscard]] bool has(Source::Access access) const {
      return source != nullptr && source->access() == access;
    }
  };

  Pass(const Array& root, std::span<const Array> retained, Goal goal,
       std::function<void()> beforeWork = {});

  [[nodiscard]] const Entry& operator[](size_t id) const { return entries_[id]; }
  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] size_t root() const { return root_; }
  [[nodiscard]] size_t idOf(const Array& array) const;
  [[nodiscard]] bool storesRoot() const { return goal_ == Goal::Store; }

  // True if the job means to read some array again, so that this is not its last pass.
  [[nodiscard]] bool expectsMore() const {
    return storesRoot() || std::ranges::any_of(entries_, &Entry::isRetained);
  }

  // Whoever runs the pass calls this before any sample is read.
  void beginWork() const {
    if (beforeWork_) beforeWork_();
  }

  // As given to Graph::setProgress.
  std::optional<Range> progress;

 private:
  std::vector<Entry> entries_;
  size_t root_;
  Goal goal_;
  std::function<void()> beforeWork_;
};

// The root of a pass that hands an array to a callback, slab by slab in file order.
class Sink : public Sweep {
 public:
  Sink(const Header& input, std::function<void(gpu::Download)> receiver)
      : Sweep(input),
        take(std::move(receiver)),
        total_(input.sampleCount()),
        sampleBytes_(sizeOf(input.type)) {}

  // One slab may be queued while another is written.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    const bool isOnlyOne = part.share.count() == total_;
    return std::vector(isOnlyOne ? 0 : 2, part.share.count() * sampleBytes_);
  }

  void run(gpu::Device& device, const Work& work) override {
    take(device.download(work.inputs[0].buffer, work.inputs[0].count() * sampleBytes_));
  }

  std::function<void(gpu::Download)> take;

 private:
  int64_t total_;
  int64_t sampleBytes_;
};

// The root of a pass that hands over regions of an array in turn, in boxes of whole chunks.
class BoxSink : public Node {
 public:
  BoxSink(std::vector<Box> regions, Tiling chunks, SampleType type, Graph::BoxReceiver take);

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize size) const override;

  // The receiver copies each box.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    return {part.share.count() * sampleBytes_};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& box = work.inputs[0];
    take_(box.box, device.download(box.buffer, box.count() * sampleBytes_));
  }

 private:
  std::vector<Box> regions_;
  Tiling chunks_;
  int64_t sampleBytes_;
  Graph::BoxReceiver take_;
};

// For planning only: the pass that would write an array, or that would end in this root.
Pass passWriting(const Array& array, std::shared_ptr<Node> root = nullptr);

}  // namespace gput::engine
