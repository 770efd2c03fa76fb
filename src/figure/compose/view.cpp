#include "figure/compose/view.h"

#include <fmt/ranges.h>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "figure/compose/overlay.h"
#include "figure/compose/rendering.h"
#include "figure/draw/annotations.h"
#include "ops/pointwise/copy.h"
#include "ops/rearrange/inset.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/render/projector.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

constexpr double kWidestPanel = 3;
constexpr double kOverlayTint = 0.3;

// A label map is its own overlay, on black.
ViewParams onBlack(ViewParams params, const Scene& layers) {
  params.colouring = {.lows = {{0, false}},
                      .highs = {{1, false}},
                      .channels = std::vector(layers.channelCount(), kBlack),
                      .hints = params.colouring.hints};
  return params;
}

class Figure {
 public:
  Figure(Graph& graph, Array input, const ViewParams& params)
      : graph_(graph),
        params_(params),
        input_(input),
        scene_(graph, input, params.colouring.hints, params.colouring.channels.size()),
        placement_(scene_),
        kinds_(params.panels) {
    const std::optional<Plane> only = placement_.onlyPlane();
    if (kinds_.empty() && only) kinds_ = {static_cast<PanelKind>(*only)};
    if (kinds_.empty()) kinds_ = {PanelKind::Axial, PanelKind::Coronal, PanelKind::Sagittal};
    if (only && std::ranges::count(kinds_, static_cast<PanelKind>(*only)) < std::ssize(kinds_)) {
      throw Error("this {} array is one slice, so it has no other --planes",
                  input->header().shapeText());
    }
  }

  Array draw(Array overlayInput) {
    isLabelMap_ = overlayInput == input_;
    std::optional<Overlay> overlay;
    if (isLabelMap_) {
      overlay.emplace(Labels(graph_, input_, params_.colouring.hints), placement_);
    } else if (overlayInput != nullptr) {
      overlay.emplace(graph_, overlayInput, scene_, placement_);
    }
    layOut(params_.at ? pointInside(*params_.at) : placement_.snapped(placement_.centre()));
    std::vector<Array> layers;
    std::optional<Canvas> legend;
    if (overlay && std::ranges::any_of(kinds_, [&](PanelKind kind) { return hasLabels(kind); })) {
      const ops::Regions shown = cutThrough(*overlay, layers);
      if (!params_.isBare) legend = overlay->labels().legend(shown, params_.height);
    }
    Array picture = drawPanels();
    if (overlay && !layers.empty()) {
      const int64_t rim = 1 + params_.height / (params_.isOutline ? 500 : 1000);
      const double tint = params_.isOutline ? 0 : (isLabelMap_ ? 1 : kOverlayTint);
      picture = overlay->labels().overlay(graph_, picture, layers, rim, tint);
    }
    if (!params_.isBare) picture = annotations().over(graph_, picture);
    if (legend) picture = legend->rightOf(graph_, picture);
    if (const auto names = channelLegend()) picture = names->rightOf(graph_, picture);
    return asFigure(graph_, describe(picture));
  }

 private:
  // Where the file names several channels. Those that are hidden are left out.
  [[nodiscard]] std::optional<Canvas> channelLegend() const {
    const std::vector<Channel>& channels = scene_.channelStyles();
    if (params_.isBare || channels.size() < 2) return std::nullopt;
    const std::vector<Colour> colours = channelColours(scene_, params_.colouring.channels);
    std::vector<LegendEntry> entries;
    for (size_t i = 0; i < channels.size(); ++i) {
      if (channels[i].name().empty() || colours[i] == kBlack) continue;
      entries.push_back({channels[i].name(), colours[i]});
    }
    if (entries.empty()) return std::nullopt;
    return drawLegend(
        std::ssize(entries), [&](int64_t i) { return entries[i]; }, params_.height);
  }

  [[nodiscard]] Plane planeOf(PanelKind kind) const {
    if (isSlice(kind)) return static_cast<Plane>(kind);
    return scene_.isFlatStack() ? Plane::Axial : Plane::Coronal;
  }

  [[nodiscard]] bool hasLabels(PanelKind kind) const {
    return isSlice(kind) || (isLabelMap_ && kind == PanelKind::Mip);
  }

  [[nodiscard]] Vector3 pointInside(const Vector3& at) const {
    const Vector3 point = placement_.pointOfSpace(at);
    if (placement_.contains(point)) return point;
    throw Error("-at {:g} is outside the volume; `head` shows where that lies", fmt::join(at, " "));
  }

  // Moves the planes to the overlay unless -at holds them, slices its layers, and returns the
  // labels that show.
  ops::Regions cutThrough(Overlay& overlay, std::vector<Array>& layers) {
    const auto cutAt = [&](const std::optional<Vector3>& point) {
      if (point && placement_.contains(*point)) layOut(placement_.snapped(*point));
      layers = sliceLayers(overlay);
      for (const Array& layer : layers) graph_.retain(layer);
      return Labels::foundIn(graph_, layers);
    };
    const std::optional<Vector3> centre = params_.at ? std::nullopt : overlay.centre(graph_);
    ops::Regions shown = cutAt(centre);
    if (!centre || shown.size() > 0) return shown;
    // The centre of scattered lesions may lie between them.
    shown = cutAt(overlay.centreOfLargestPart(graph_));
    if (shown.size() == 0) {
      graph_.note(
          "the overlay lies outside these slices; check that it belongs to the scan, or give -at");
    }
    return shown;
  }

  void layOut(const Vector3& through) {
    const auto height = static_cast<double>(params_.height);
    panels_.clear();
    areas_.clear();
    double pixelSize = 0;
    for (const PanelKind kind : kinds_) {
      const auto [right, down] = directionsOf(planeOf(kind));
      pixelSize = std::max({pixelSize, placement_.extentAlong(down) / height,
                            placement_.extentAlong(right) / (kWidestPanel * height)});
    }
    for (const PanelKind kind : kinds_) {
      const auto [right, down] = directionsOf(planeOf(kind));
      const Vector3 normal = cross(right, down);
      const Vector3 middle = placement_.centre();
      const int64_t width = std::max<int64_t>(
          params_.height / 4, std::llround(placement_.extentAlong(right) / pixelSize));
      panels_.push_back({planeOf(kind),
                         middle + dot(through - middle, normal) * normal,
                         pixelSize,
                         {width, params_.height}});
      const int64_t left = areas_.empty() ? 0 : areas_.back().x.end + params_.height / 64;
      areas_.push_back({{left, left + width}, {0, params_.height}});
    }
  }

  // Puts a panel into the figure so far, which may be null. `xAxis` is the panel's width.
  Array withPanel(Array figure, Array panel, size_t number, size_t xAxis) {
    Box box = Box::whole(panel->header());
    box[xAxis] = Range{0, areas_.back().x.end} - areas_[number].x.begin;
    if (figure == nullptr) return ops::pad(graph_, panel, box, {ops::Boundary::Pad});
    std::vector<int64_t> corner(box.axes.size());
    corner[xAxis] = areas_[number].x.begin;
    return ops::inset(graph_, figure, panel, corner);
  }

  std::vector<Array> sliceLayers(const Overlay& overlay) {
    std::vector<Array> layers;
    const Scene& scene = overlay.labels().scene();
    for (int64_t layer = 0; layer < scene.channelCount(); ++layer) {
      Array figure = nullptr;
      for (size_t i = 0; i < panels_.size(); ++i) {
        if (!hasLabels(kinds_[i])) continue;
        const Array volume = scene.channel(graph_, layer);
        const Array labels = isSlice(kinds_[i])
                                 ? overlay.placement().sliceLabels(graph_, volume, panels_[i])
                                 : projectLabels(volume, panels_[i]);
        figure = withPanel(figure, labels, i, 0);
      }
      layers.push_back(figure);
    }
    return layers;
  }

  Array drawPanels() {
    std::vector<Ramp> ramps;
    if (std::ranges::any_of(kinds_, isSlice)) {
      ramps = chooseRamps(graph_, scene_, scene_.channels(graph_), params_.colouring);
    }
    Array figure = nullptr;
    for (size_t i = 0; i < panels_.size(); ++i) {
      const Array panel = isSlice(kinds_[i])            ? drawSlice(panels_[i], ramps)
                          : kinds_[i] == PanelKind::Mip ? drawMip(panels_[i])
                                                        : drawRendering(panels_[i]);
      figure = withPanel(figure, panel, i, 1);
    }
    return figure;
  }

  Array drawSlice(const Panel& panel, std::vector<Ramp> ramps) {
    std::vector<Array> channels = scene_.channels(graph_);
    for (size_t i = 0; i < channels.size(); ++i) {
      const ops::ValueRange range = std::exchange(ramps[i].range, {0, 1});
      channels[i] = placement_.sliceValues(graph_, channels[i], range, panel);
    }
    return applyRamps(graph_, channels, ramps);
  }

  static ops::CameraParams cameraFor(const Panel& panel) {
    ops::CameraParams camera{
        .size = panel.size,
        .view = panel.plane == Plane::Axial ? ops::View::Inferior : ops::View::Anterior};
    for (size_t axis = 0; axis < 2; ++axis) {
      const double half = panel.pixelSize * static_cast<double>(panel.size[axis]) / 2;
      camera.window[axis] = {-half, half};
    }
    return camera;
  }

  Array projectLabels(Array layer, const Panel& panel) {
    const ops::ProjectorParams nearest{
        {cameraFor(panel), ops::Sampler::Nearest, kNoChannels}, ops::Measure::Max, 0};
    return ops::cast(graph_, ops::projectRays(graph_, layer, nearest), layer->header().type, true);
  }

  // It is brighter than a slice, so it finds a window of its own.
  Array drawMip(const Panel& panel) {
    std::vector<Array> channels = scene_.channels(graph_);
    for (Array& channel : channels) {
      channel =
          ops::projectRays(graph_, channel, {{.camera = cameraFor(panel), .hints = kNoChannels}});
      graph_.retain(channel);
    }
    return applyRamps(graph_, channels, chooseRamps(graph_, scene_, channels, params_.colouring));
  }

  Array drawRendering(const Panel& panel) {
    return (isLabelMap_ ? renderLabels : renderValues)(
        graph_, input_,
        {.rays = {.camera = cameraFor(panel), .hints = params_.colouring.hints},
         .channels = params_.colouring.channels});
  }

  [[nodiscard]] const Header& header() const { return scene_.array()->header(); }
  [[nodiscard]] size_t firstAxis() const { return Axes(header(), scene_.hints()).space[0]; }
  [[nodiscard]] bool statesSpacing() const { return header().axes[firstAxis()].worldStep() > 0; }
  [[nodiscard]] bool statesSides() const { return Geometry(header(), {firstAxis()}).namesSides(); }

  [[nodiscard]] Canvas annotations() const {
    Canvas canvas(areas_.back().x.end, params_.height);
    for (size_t i = 1; i < areas_.size(); ++i) {
      const int64_t middle = (areas_[i - 1].x.end + areas_[i].x.begin) / 2;
      canvas.fill({{middle, middle + 1 + params_.height / 1000}, areas_[i].y}, 0.35 * kWhite);
    }
    for (size_t i = 0; i < panels_.size() && statesSides(); ++i) {
      drawSides(canvas, areas_[i], sideLettersOf(panels_[i].plane));
    }
    if (statesSpacing()) {
      const Rectangle widest =
          std::ranges::max(areas_, {}, [](const Rectangle& area) { return area.x.size(); });
      drawScaleBar(canvas, widest, panels_[0].pixelSize, Geometry(header(), {firstAxis()}).unit);
    }
    return canvas;
  }

  Array describe(Array picture) {
    Header described{.axes = picture->header().axes};
    for (const size_t axis : {1, 2}) {
      described.axes[axis] = {
          .size = described.axes[axis].size, .centering = Centering::Cell, .kind = "domain"};
      if (!statesSpacing()) continue;
      described.axes[axis].spacing = panels_[0].pixelSize;
      described.axes[axis].unit = Geometry(header(), {firstAxis()}).unit;
    }
    return ops::withHeader(graph_, picture, std::move(described));
  }

  Graph& graph_;
  const ViewParams& params_;
  Array input_;
  Scene scene_;
  Placement placement_;
  bool isLabelMap_ = false;
  std::vector<PanelKind> kinds_;
  std::vector<Panel> panels_;
  std::vector<Rectangle> areas_;
};

}  // namespace

Array view(Graph& graph, Array input, Array overlay, const ViewParams& params) {
  if (overlay == nullptr && params.colouring.isDefault()) {
    if (!paletteOf(input->header()).empty() &&
        ops::recogniseValues(graph, input) != ValueKind::Labels) {
      input = asShown(graph, input, params.colouring);
    }
    input = ops::recogniseLabels(graph, input, "--map gray or a --window");
    if (isLabelMap(input->header())) {
      const Scene layers = Labels(graph, input, params.colouring.hints).scene();
      return Figure(graph, input, onBlack(params, layers)).draw(input);
    }
  }
  return Figure(graph, asShown(graph, input, params.colouring), params).draw(overlay);
}

}  // namespace gput::figure
