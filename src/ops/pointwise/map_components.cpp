#include "ops/pointwise/map_components.h"

#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

// A component with no weight is left out, so that its NaN does not spread.
Expression weightedSum(std::span<const Array> components, const std::vector<double>& weights) {
  std::optional<Expression> sum;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    const Expression term(OP_MULTIPLY, {Expression(components[i]), weights[i]});
    sum = sum ? Expression(OP_ADD, {*sum, term}) : term;
  }
  return sum.value_or(0.0);
}

// The one component that these weights pick, if that is all they do.
std::optional<size_t> pickedBy(const std::vector<double>& weights) {
  const auto found = std::ranges::find(weights, 1.0);
  const bool picks =
      found != weights.end() && std::ranges::count(weights, 0.0) + 1 == std::ssize(weights);
  return picks ? std::optional<size_t>(found - weights.begin()) : std::nullopt;
}

}  // namespace

Array mapComponents(Graph& graph, Array input, const ComponentMap& map) {
  Header output = input->header();
  // The steps between have no key/values to keep true.
  Header bare{.type = output.type};
  for (const Axis& axis : output.axes) bare.axes.push_back({.size = axis.size, .kind = "list"});
  for (const size_t axis : Axes(output, {3}).space) bare.axes[axis].kind = "domain";
  const Array samples = withHeader(graph, input, bare);
  std::vector<Array> parts;
  for (Box box = Box::whole(bare); std::ssize(parts) < bare.axes[map.axis].size;) {
    box[map.axis] = Range{0, 1} + std::ssize(parts);
    parts.push_back(crop(graph, samples, box));
  }
  const std::span<const Array> components = std::span(parts).subspan(map.hasConfidence ? 1 : 0);
  const bool onlyPicks = std::ranges::all_of(
      map.weights, [](const auto& weights) { return pickedBy(weights).has_value(); });
  if (!onlyPicks && !isFloating(output.type)) output.type = floatingTypeFor(Expression(samples));

  std::vector<Array> results;
  for (const std::vector<double>& weights : map.weights) {
    const std::optional<size_t> picked = pickedBy(weights);
    if (picked && output.type == bare.type && !map.hasConfidence) {
      results.push_back(components[*picked]);
      continue;
    }
    Expression value = weightedSum(components, weights);
    if (map.hasConfidence) {
      value = {OP_CHOOSE, {{OP_AT_LEAST, {Expression(parts[0]), 0.5}}, value, 0.0}};
    }
    results.push_back(addPointwise(graph, {parts[0], std::move(value), {output.type}}));
  }
  output.axes[map.axis].size = std::ssize(results);
  if (map.hasConfidence) {
    output.axes[map.axis].kind = "3D-symmetric-matrix";
    graph.note(
        "the format has no place for the confidence, so tensors with less than 0.5 become 0");
  }
  const JoinParams joining{.axis = map.axis, .description = bare.axes[map.axis]};
  return withHeader(graph, joinArrays(graph, results, joining), std::move(output));
}

}  // namespace gput::ops
