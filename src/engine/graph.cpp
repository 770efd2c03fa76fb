#include "engine/graph.h"

#include "engine/memory_source.h"
#include "engine/sink.h"

namespace gput {

Array Graph::add(std::shared_ptr<Source> source) {
  std::string name = source->name();
  return vertices_.emplace_back(std::make_shared<Vertex>(
      Vertex{.id = vertices_.size(), .source = std::move(source), .name = std::move(name)}));
}

Array Graph::add(std::shared_ptr<Node> node, std::span<const Array> inputs) {
  node->output.checkSampleCount();
  const Derivation& derivation = node->derivation;
  const Header& model = inputs[derivation.input]->header();
  droppedKeys_.merge(reviseKeys(model, derivation, node->output));
  Vertex vertex{.id = vertices_.size(), .node = std::move(node), .name = inputs[0]->name};
  for (const Array& input : inputs) vertex.inputs.push_back(input->id);
  return vertices_.emplace_back(std::make_shared<Vertex>(std::move(vertex)));
}

Array Graph::addMade(Header header, std::vector<std::byte> samples, Array origin) {
  const auto owner = std::make_shared<std::vector<std::byte>>(std::move(samples));
  add(std::make_shared<engine::MemorySource>(std::move(header), SharedBytes{*owner, owner}));
  vertices_.back()->name = origin->name;
  return vertices_.back();
}

void Graph::drain(Array result, std::function<void(gpu::Download)> take) {
  const size_t root = add(std::make_shared<engine::Sink>(result->header(), take), result)->id;
  passes_.push_back({.root = root, .take = std::move(take)});
}

int64_t Graph::usesOf(size_t id) const {
  int64_t uses = 0;
  for (const Vertex& vertex : vertices()) uses += std::ranges::count(vertex.inputs, id);
  return uses;
}

std::any Graph::takeFinding(Scope scope) {
  std::vector<std::any>& values = unasked_.of(scope);
  if (values.empty()) return {};
  std::any value = std::move(values.front());
  values.erase(values.begin());
  return value;
}

}  // namespace gput
