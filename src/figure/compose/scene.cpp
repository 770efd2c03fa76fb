#include "figure/compose/scene.h"

#include "array/anonymous.h"
#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/orientation.h"
#include "array/keys/keys.h"
#include "base/error.h"
#include "ops/convolve/resample.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr double kLongestStretchedSide = 16384;

std::optional<size_t> findChannelAxis(const Header& header, const AxisHints& hints,
                                      size_t expected) {
  const Axes axes(header, hints);
  std::optional<size_t> found;
  std::optional<size_t> fitting;
  for (size_t number = 0; number < header.axes.size(); ++number) {
    const Axis& axis = header.axes[number];
    if (axis.size == 1 || axes.isSpace(number)) continue;
    if (!fitting && axes.roles[number] != AxisRole::Time && std::cmp_equal(axis.size, expected))
      fitting = number;
    if (axes.isSeries(number)) continue;
    if (found) {
      throw Error("axes {} and {} both hold channels; take one position of either with `slice`",
                  *found, number);
    }
    found = number;
  }
  return found ? found : fitting;
}

// True if two axes span ranges of values, as a plot's or a joint histogram's do. They state only
// their ends, which as lengths would squeeze the picture to a strip.
bool isPlot(const Header& grid) {
  constexpr double kMostSqueeze = 8;
  const auto statesOnlyEnds = [](const Axis& axis) {
    return axis.unit.empty() && axis.direction.empty() && std::isnan(axis.spacing) &&
           axis.worldStep() > 0;
  };
  if (grid.axes.size() != 2 || !std::ranges::all_of(grid.axes, statesOnlyEnds)) return false;
  const auto elongation = [](double ratio) { return std::max(ratio, 1 / ratio); };
  const double ofSizes =
      static_cast<double>(grid.axes[0].size) / static_cast<double>(grid.axes[1].size);
  const double ofSteps = grid.axes[0].worldStep() / grid.axes[1].worldStep();
  return elongation(ofSizes * ofSteps) > kMostSqueeze * elongation(ofSizes);
}

// The axes of space, in one unit. Where that of one is no length, as in a kymograph, its spacing
// says nothing about the shape of a pixel.
Header gridOf(const Header& header, const std::vector<size_t>& spatial) {
  Header grid = Geometry(header, spatial).header;
  if (isPlot(grid)) {
    for (Axis& axis : grid.axes) axis.min = axis.max = kUnset;
  }
  const std::string unit = grid.axes[0].unit;
  for (Axis& axis : grid.axes) {
    if (unit.empty() || axis.unit.empty() || axis.unit == unit) continue;
    if (inNanometres(axis.unit) != inNanometres(unit)) axis.spacing = axis.min = axis.max = kUnset;
    axis.unit = unit;
  }
  return grid;
}

}  // namespace

Scene::Scene(Graph& graph, Array input, AxisHints hints, size_t expected) {
  const Header& header = input->header();

  std::vector<size_t> spatial = Axes(header, hints).space;
  if (spatial.size() < 2) {
    throw Error("a picture needs two axes of space, and this {} array has {}", header.shapeText(),
                spatial.size());
  }
  dimension_ = spatial.size();
  ops::noteGuessedChannels(graph, header, hints);
  const std::optional<size_t> channels = findChannelAxis(header, hints, expected);
  isRgb_ = channels &&
           (Axes(header, hints).roles[*channels] == AxisRole::Colour || isBarePhotograph(header));
  if (!isRgb_ && (!channels || channels == namedChannelAxis(header))) styles_ = channelsOf(header);
  if (!channels && styles_.size() > 1) styles_.clear();

  Header plain = gridOf(header, spatial);
  for (const char* const key : {kReorderedKey, kUnknownSpaceKey}) {
    if (valueOfKey(header, key)) setKey(plain, key, "true");
  }
  plain.oldMin = header.oldMin;
  plain.oldMax = header.oldMax;
  const std::vector<Axis> grid = std::exchange(plain.axes, {});
  std::vector<size_t> order;
  std::vector<size_t> series;
  for (size_t number = 0; number < header.axes.size(); ++number) {
    const size_t place = std::ranges::find(spatial, number) - spatial.begin();
    const bool isSpatial = place < spatial.size();
    Axis axis = isSpatial ? grid[place] : header.axes[number];
    if (!isSpatial && axis.size == 1) continue;
    if (!isSpatial) axis.direction.clear();
    if (number == channels) channelAxis_ = order.size();
    (isSpatial || number == channels ? order : series).push_back(plain.axes.size());
    if (axis.kind != (isSpatial ? "space" : "time")) axis.kind = isSpatial ? "domain" : "list";
    plain.axes.push_back(std::move(axis));
  }
  array_ = ops::withHeader(graph, input, std::move(plain));
  order.insert(order.end(), series.begin(), series.end());
  if (!std::ranges::is_sorted(order)) array_ = ops::permute(graph, array_, order);
}

AxisHints Scene::hints() const { return {dimension_}; }

// Alpha is left out.
int64_t Scene::channelCount() const {
  if (isRgb_) return 3;
  return channelAxis_ ? array_->header().axes[*channelAxis_].size : 1;
}

bool Scene::isSeries() const { return array_->header().axes.size() > ownAxes(); }

ops::VolumeSpace Scene::space() const {
  return {array_->header(), Axes(array_->header(), hints()).space};
}

Array Scene::channel(Graph& graph, int64_t number) const {
  if (!channelAxis_) return array_;
  Box box = Box::whole(array_->header());
  box[*channelAxis_] = {number, number + 1};
  return ops::slice(graph, array_, box, {*channelAxis_});
}

std::vector<Array> Scene::channels(Graph& graph) const {
  std::vector<Array> each(channelCount());
  for (int64_t number = 0; number < channelCount(); ++number) each[number] = channel(graph, number);
  return each;
}

std::vector<size_t> seriesAxesOf(const Header& header, const AxisHints& hints, size_t expected) {
  const std::optional<size_t> channels = findChannelAxis(header, hints, expected);
  std::vector<size_t> series = Axes(header, hints).series;
  std::erase_if(series,
                [&](size_t axis) { return axis == channels || header.axes[axis].size == 1; });
  std::ranges::sort(series);
  return series;
}

Array firstOfSeries(Graph& graph, Array series, size_t ownAxes) {
  Box box = Box::whole(series->header());
  std::vector<size_t> dropped;
  for (size_t axis = ownAxes; axis < box.axes.size(); ++axis) {
    box[axis] = {0, 1};
    dropped.push_back(axis);
  }
  return dropped.empty() ? series : ops::slice(graph, series, box, dropped);
}

Array setUpright(Graph& graph, Array channel, bool holdsLabels) {
  if (Geometry(channel->header()).namesSides()) {
    channel = ops::reorient(graph, channel, {0, 1}, parseSides("LPI"));
  }
  const Header& header = channel->header();
  const std::array steps{header.axes[0].worldStep(), header.axes[1].worldStep()};
  if (!(std::min(steps[0], steps[1]) > 0) || std::isnan(steps[1])) return channel;
  const std::array extents{steps[0] * static_cast<double>(header.axes[0].size),
                           steps[1] * static_cast<double>(header.axes[1].size)};
  const size_t coarse = steps[0] > steps[1] ? 0 : 1;
  const double longest =
      std::max(kLongestStretchedSide, static_cast<double>(header.axes[coarse].size));
  const double pixel = std::max(steps[1 - coarse], extents[coarse] / longest);
  return resizedPlanes(graph, channel,
                       {std::max(1LL, std::llround(extents[0] / pixel)),
                        std::max(1LL, std::llround(extents[1] / pixel))},
                       holdsLabels);
}

Array resizedPlanes(Graph& graph, Array channel, std::array<int64_t, 2> sizes, bool holdsLabels) {
  const SampleType type = channel->header().type;
  return resized(graph, channel, 0, sizes, holdsLabels ? "cheap" : "cubic:0,0.5",
                 holdsLabels || !fitsFloat(type) ? type : SampleType::Float);
}

Array resized(Graph& graph, Array input, size_t first, std::array<int64_t, 2> sizes,
              const std::string& curve, SampleType type) {
  const std::vector<Axis>& axes = input->header().axes;
  if (sizes == std::array{axes[first].size, axes[first + 1].size}) return input;
  ops::ResampleParams params{.curve = ops::Curve(curve), .type = type};
  params.axes.resize(axes.size());
  params.spacings.resize(axes.size());
  for (size_t i = 0; i < 2; ++i) {
    const int64_t size = axes[first + i].size;
    if (size != sizes[i]) params.axes[first + i] = ops::Sampling::whole(size, sizes[i], true);
  }
  if (isFloating(input->header().type) && curve != "cheap")
    params.nonFinite = ops::NonFinite::Renormalised;
  return ops::resample(graph, input, params);
}

Array asFigure(Graph& graph, Array picture) {
  return ops::withHeader(graph, picture, anonymous(picture->header()));
}

}  // namespace gput::figure
