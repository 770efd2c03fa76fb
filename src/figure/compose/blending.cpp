#include "figure/compose/blending.h"

#include "figure/compose/scene.h"
#include "figure/draw/canvas.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/inset.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::figure {
namespace {

using ops::Expression;

// Gives `array` the series axes of `model`, if it has none.
Array repeatedLike(Graph& graph, Array array, Array model) {
  Header header = array->header();
  const std::vector<Axis>& axes = model->header().axes;
  if (header.axes.size() >= axes.size()) return array;
  header.axes.insert(header.axes.end(), axes.begin() + std::ssize(header.axes), axes.end());
  return ops::collage(graph, std::move(header), std::array{ops::Patch{array}});
}

}  // namespace

Array addLight(Graph& graph, std::span<const Array> pictures) {
  Array sum = pictures[0];
  for (const Array& picture : pictures.subspan(1)) {
    const Expression both(OP_ADD, {Expression(sum), Expression(picture)});
    sum = ops::addPointwise(
        graph, {sum, {OP_MINIMUM, {both, 255.0}}, {SampleType::UChar, ops::Overflow::Never}});
  }
  return sum;
}

Array tinted(Graph& graph, Array picture, Array entries, const std::vector<Tint>& tints) {
  const std::vector<Axis>& axes = picture->header().axes;
  const Array paint = lookUpTints(graph, entries, tints);
  return layOver(graph, picture,
                 resized(graph, paint, 1, {axes[1].size, axes[2].size}, "box", SampleType::UChar));
}

Array layOver(Graph& graph, Array below, Array above, double opacity) {
  below = repeatedLike(graph, below, above);
  const int64_t count = below->header().axes[0].size;
  const auto channels = [&](Range range) {
    Box box = Box::whole(above->header());
    box[0] = range;
    return ops::pad(graph, above, box, {ops::Boundary::Bleed});
  };
  const auto operand = [&](Range range) {
    const Expression value(repeatedLike(graph, channels(range), below));
    return opacity == 1 ? value : Expression(OP_MULTIPLY, {value, opacity});
  };
  const Expression clear(OP_SUBTRACT, {255.0, operand(Range{0, count} + 3)});
  const Expression through(OP_MULTIPLY, {{OP_MULTIPLY, {Expression(below), clear}}, 1.0 / 255});
  const Expression rounded(OP_ADD, {{OP_ADD, {through, operand({0, count})}}, 0.5});
  return ops::addPointwise(graph, {below, rounded, {SampleType::UChar, ops::Overflow::Clamps}});
}

Array plainLike(Graph& graph, Array model, const Colour& colour) {
  Header header = model->header();
  header.axes[0] = {.size = 3, .kind = "RGB-color"};
  const Array row = Canvas(header.axes[1].size, 1, colour).asArray(graph, model->name);
  const Array line = ops::withHeader(graph, row, makeHeader(header.type, {3, header.axes[1].size}));
  return ops::withHeader(graph, ops::collage(graph, header, std::array{ops::Patch{line}}), header);
}

}  // namespace gput::figure
