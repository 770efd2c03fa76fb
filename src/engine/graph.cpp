#include "engine/graph.h"

#include "engine/sink.h"

namespace gput {

Array Graph::add(std::shared_ptr<Source> source) {
  std::string name = source->name();
  return &vertices_.emplace_back(
      Vertex{.id = vertices_.size(), .source = std::move(source), .name = std::move(name)});
}

Array Graph::add(std::shared_ptr<Node> node, std::span<const Array> inputs) {
  node->output.checkSampleCount();
  const Derivation& derivation = node->derivation;
  const Header& model = inputs[derivation.input]->header();
  droppedKeys_.merge(reviseKeys(model, derivation, node->output));
  if (derivation.values == Derivation::Values::Blended && isLabelMap(model)) {
    note("this is a label map, and blending its values makes up labels; " +
         derivation.withoutBlending);
  }
  Vertex vertex{.id = vertices_.size(), .node = std::move(node), .name = inputs[0]->name};
  for (const Array input : inputs) vertex.inputs.push_back(input->id);
  return &vertices_.emplace_back(std::move(vertex));
}

void Graph::drain(Array result, std::function<void(gpu::Download)> take) {
  passes_.push_back(
      {add(std::make_shared<engine::Sink>(result->header(), std::move(take)), result)->id});
}

std::any Graph::takeFinding(Scope scope) {
  std::vector<std::any>& values = unasked_.of(scope);
  if (values.empty()) return {};
  std::any value = std::move(values.front());
  values.erase(values.begin());
  return value;
}

}  // namespace gput
