#include "figure/compose/picture.h"

#include "figure/colour/labels.h"

namespace gput::figure {
namespace {

SinglePicture figureFor(Array plane, const PageStyle& style) {
  return {{plane->header().axes[0].size, plane->header().axes[1].size}, true, style};
}

}  // namespace

Array colourValues(Graph& graph, Array input, const ColourParams& params, const PageStyle& style) {
  const Scene scene(graph, asShown(graph, input, params), params.hints, params.channels.size());
  std::vector<Array> channels = scene.channels(graph);
  const std::vector<Ramp> ramps = chooseRamps(graph, scene, channels, params);
  for (Array& channel : channels) channel = setUpright(graph, channel, false);
  const SinglePicture figure = figureFor(channels[0], style);
  const auto bars = style.hasBar ? drawBars(ramps, figure.keyStyle()) : std::vector<Canvas>();
  return figure.compose(graph, bars, [&](std::array<int64_t, 2> size) {
    for (Array& channel : channels) channel = resizedPlanes(graph, channel, size, false);
    return applyRamps(graph, channels, ramps, style.background);
  });
}

Array colourLabels(Graph& graph, Array input, const AxisHints& hints, const PageStyle& style) {
  const Labels labels(graph, input, hints);
  std::vector<Array> layers = labels.scene().channels(graph);
  for (Array& layer : layers) layer = setUpright(graph, layer, true);
  const SinglePicture figure = figureFor(layers[0], style);
  Labels::Set found;
  if (style.hasBar) Labels::find(graph, layers, found);
  std::vector<Canvas> keys;
  if (auto legend = labels.legend(found, figure.keyStyle())) keys.push_back(std::move(*legend));
  return figure.compose(graph, keys, [&](std::array<int64_t, 2> size) {
    for (Array& layer : layers) layer = resizedPlanes(graph, layer, size, true);
    return labels.paint(graph, layers, style.background);
  });
}

}  // namespace gput::figure
