#include "engine/graph.h"

#include "engine/pass_layout.h"

namespace gput {
namespace {

struct HeaderOnly : Node {
  void run(gpu::Device&, const Work&) override {
    throw std::logic_error("a dry run has no samples");
  }
};

}  // namespace

Array Graph::add(const std::shared_ptr<Source>& source) {
  sourceSamples_ += source->header().sampleCount();
  const Array array =
      std::make_shared<Vertex>(Vertex{source->header(), source->name(), arrayCount_++, source});
  if (source->access() == Source::Access::Stream) retain(array);
  return array;
}

Array Graph::addSamples(Header header, std::vector<std::byte> samples, std::string name) {
  const auto owner = std::make_shared<std::vector<std::byte>>(std::move(samples));
  return add(std::make_shared<Source>(std::move(name), std::move(header),
                                      std::make_shared<MappedBytes>(SharedBytes{*owner, owner})));
}

Array Graph::persist(Array array) {
  requireSamples();
  if (!array->stored) runPass(engine::Pass(array, liveRetained(), engine::Pass::Goal::Store));
  return array;
}

void Graph::drain(Array array, std::function<void(gpu::Download)> take,
                  const std::function<void()>& beforeWork) {
  engine::Sink sink(array->header(), std::move(take));
  runRoot(sink, {&array, 1}, beforeWork);
}

void Graph::drainBoxes(Array array, std::vector<Box> regions, Tiling chunks, BoxReceiver take) {
  engine::BoxSink sink(std::move(regions), std::move(chunks), array->header().type,
                       std::move(take));
  runRoot(sink, {&array, 1}, {});
}

double Graph::repeatableWork(const Array& array, std::vector<Box> regions) {
  const Header& header = array->header();
  const Tiling samples{Box::whole(header), std::vector<int64_t>(header.axes.size(), 1)};
  const engine::Pass pass = engine::passWriting(
      array, std::make_shared<engine::BoxSink>(std::move(regions), samples, header.type, nullptr));
  double work = 0;
  for (const auto& [id, region] : engine::regionsNeeded(pass)) {
    const engine::Pass::Entry& entry = pass[id];
    if (entry.has(Source::Access::Stream)) return INFINITY;
    if (entry.has(Source::Access::Chunked))
      work += engine::kDecodeCost * static_cast<double>(entry.source->decodedSamples(region));
    if (entry.node != nullptr)
      work += entry.node->effort(region) * static_cast<double>(region.count());
  }
  return work;
}

void Graph::requireSamples() const {
  if (!run_) throw SamplesNeeded();
}

Array Graph::addHeaderOnly(Array input, SampleType type) {
  hasHeaderOnly_ = true;
  const auto node = std::make_shared<HeaderOnly>();
  node->output = input->header();
  node->output.type = type;
  return add(node, input);
}

bool Graph::endDryRun(PassRunner run) {
  if (!hasHeaderOnly_) run_ = std::move(run);
  return !hasHeaderOnly_;
}

Array Graph::addNode(const std::shared_ptr<Node>& node, std::function<std::shared_ptr<Node>()> copy,
                     std::span<const Array> inputs, Array model) {
  node->output.checkSampleCount();
  if (!model) model = inputs[0];
  droppedKeys_.merge(reviseKeys(model->header(), node->derivation, node->output));
  model->isUsed = true;
  for (const Array& input : inputs) input->isUsed = true;
  return std::make_shared<Vertex>(Vertex{.ownHeader = node->output,
                                         .name = (inputs.empty() ? model : inputs[0])->name,
                                         .number = arrayCount_++,
                                         .node = node,
                                         .copyNode = std::move(copy),
                                         .inputs = {inputs.begin(), inputs.end()}});
}

// A root runs only once, so it runs in place, where the caller can read its result.
void Graph::runRoot(Node& root, std::span<const Array> inputs,
                    const std::function<void()>& beforeWork) {
  requireSamples();
  const std::shared_ptr<Node> borrowed(std::shared_ptr<Node>(), &root);
  const Array array = addNode(
      borrowed, [borrowed] { return std::shared_ptr(borrowed); }, inputs, nullptr);
  runPass(engine::Pass(array, liveRetained(), engine::Pass::Goal::Consume, beforeWork));
}

void Graph::runPass(engine::Pass pass) {
  pass.progress = progress_;
  run_(pass);
  if (progress_) progress_->begin = progress_->end;
}

std::vector<Array> Graph::liveRetained() {
  std::erase_if(retained_, [](const auto& array) { return array.expired(); });
  return {retained_.begin(), retained_.end()};
}

}  // namespace gput
